package io.tallystream.processors.shard;

import static io.tallystream.facts.ActivityFacts.MEMBER_COUNT;
import static io.tallystream.facts.BatchFacts.BATCH;
import static io.tallystream.facts.BatchFacts.SHADOW;
import static io.tallystream.facts.BatchFacts.WAITING_HORIZON;
import static io.tallystream.facts.ShardFacts.HORIZON;
import static io.tallystream.facts.ShardFacts.MENDS;
import static io.tallystream.facts.ShardFacts.SWEEP;
import static io.tallystream.facts.ShardFacts.UPGRADE;
import static io.tallystream.facts.ShardFacts.UPKEEP;
import static io.tallystream.facts.TimeFacts.OFFSETS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.EventType;
import io.tallystream.facts.FactType;
import io.tallystream.processors.state.ShardState;
import io.tallystream.simulation.MemoryStore;
import io.tallystream.testkit.Sources;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** No event and no fact can be added without its whole life cycle. */
class DeclarationsTest {
  /** What a shard keeps about its own work. No user's data outlasts a sweep in these. */
  private static final List<FactType<?, ?>> BOOKKEEPING =
      List.of(
          UPKEEP,
          SWEEP,
          HORIZON,
          WAITING_HORIZON,
          MENDS,
          UPGRADE,
          OFFSETS,
          BATCH,
          SHADOW,
          MEMBER_COUNT);

  private final ShardState shard =
      new Shard(new MemoryStore(), ShardRig.LAYOUT, Shard.Limits.oneOf(() -> 1)).state;

  @Test
  void everyEventIsDecided() {
    assertThat(shard.decided()).containsExactlyInAnyOrder(EventType.values());
  }

  @Test
  void everyFactIsASourceOrIsRecountedFromThose() throws IOException {
    Set<Object> declared = new HashSet<>(BOOKKEEPING);
    shard.ledger.sources().forEach(source -> declared.add(source.type()));
    shard.derived().values().forEach(derived -> declared.add(derived.type()));

    assertThat(declared)
        .containsExactlyInAnyOrderElementsOf(Sources.constants("facts", FactType.class));
  }
}
