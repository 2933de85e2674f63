package io.tallystream.processors.state;

import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.ShardFacts.CUTOFF;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.simulation.MemoryStore;
import io.tallystream.testkit.Seed;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FactsTest {
  private final MemoryStore store = new MemoryStore();

  @Test
  void changesWaitUntilAFlushButAScanOfTheirTypeSeesThem() {
    var facts = new Facts(store, () -> 1 << 20);
    facts.put(CUTOFF, "u", 1L);
    facts.add(CHANNEL_TOTALS, "c", 2);
    assertThat(store.withPrefix(new byte[0])).isEmpty();

    assertThat(facts.all(CUTOFF, CUTOFF.prefix())).containsExactly(Map.entry("u", 1L));
    assertThat(store.withPrefix(new byte[0])).containsExactly(CUTOFF.fact("u", 1L));
  }

  @Test
  void whateverTheHeapMayHoldItActsAsAMap() {
    var random = new Random(Seed.VALUE);
    for (long heap : List.of(1L, 500L, 5_000L)) {
      var own = new MemoryStore();
      var facts = new Facts(own, () -> heap);
      Map<String, Long> expected = new HashMap<>();
      for (int i = 0; i < 2_000; i++) {
        String key = "c" + random.nextInt(40);
        long by = random.nextInt(3) - 1L;
        facts.add(CHANNEL_TOTALS, key, by);
        expected.merge(key, by, Long::sum);
        assertThat(facts.get(CHANNEL_TOTALS, key, 0L)).isEqualTo(expected.get(key));
      }
      facts.flush();
      expected.values().removeIf(count -> count == 0);
      assertThat(new Facts(own, () -> heap).all(CHANNEL_TOTALS, CHANNEL_TOTALS.prefix()))
          .containsExactlyInAnyOrderElementsOf(expected.entrySet());
    }
  }
}
