package io.tallystream.projection;

import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.ShardFacts.ONLY;
import static io.tallystream.facts.ShardFacts.UPKEEP;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallystream.core.Layout;
import io.tallystream.facts.Fact;
import io.tallystream.facts.ShardFacts.Upkeep;
import io.tallystream.projection.Follower.Refused;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.kafka.clients.admin.Config;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FollowerTest extends Rig {
  @BeforeEach
  void startReady() throws Refused {
    store.types = Set.of(CHANNEL_TOTALS);
    attach();
    run(100);
  }

  @Test
  void aBatchWaitsForTheIntervalAndKeepsTheLatestOfWhatIsWanted() throws Refused {
    var upkeep = new Upkeep(1, 3, 2, 77, 5);
    log.addAll(
        List.of(
            count("a", 1),
            count("a", 2),
            new Fact(new byte[] {127}, new byte[] {9}),
            UPKEEP.fact(ONLY, upkeep)));

    run(2_000);
    assertThat(store.facts).isEmpty();
    run(100);

    assertThat(store.batchSizes).containsExactly(1);
    assertThat(shown(CHANNEL_TOTALS, "a")).isEqualTo(2);
    assertThat(stored().offset()).isEqualTo(4);
    assertThat(stored().upkeep()).isEqualTo(upkeep);
  }

  @Test
  void aFloodIsGatheredForFiveIntervalsAndWrittenSoonAfterItEnds() throws Refused {
    flood(10_000);
    assertThat(store.batchSizes).isEmpty();
    flood(3_000);
    assertThat(store.batchSizes).containsExactly(200);

    run(800);

    assertThat(stored().offset()).isEqualTo(log.size());
  }

  @Test
  void withoutAnIntervalEvenAFloodIsWrittenAtOnce() throws Refused {
    batching = new Batching(5_000, Duration.ZERO);
    attach();
    addCounts(2_000);
    run(100);
    assertThat(store.batchSizes).containsExactly(2_000);
  }

  @Test
  void aFullBatchIsWrittenAtOnce() throws Refused {
    batching = new Batching(10, Duration.ofHours(1));
    attach();
    addCounts(25);
    run(100);
    assertThat(store.batchSizes).containsExactly(10, 10);
    assertThat(stored().offset()).isEqualTo(20);
  }

  @Test
  void onlyShardsThatAreBusyMakeBatchesSmaller() throws Refused {
    store.dropCheckpoint(0);
    layout = new Layout(256, layout.zone());
    attach();
    addCounts(10_000);
    run(200);
    assertThat(store.batchSizes).containsExactly(10_000);

    IntStream.range(1, 256).forEach(heap::shareOf);
    addCounts(10_000);
    run(100);
    assertThat(store.batchSizes.stream().skip(1))
        .isNotEmpty()
        .allMatch(size -> size * 120L * 256 <= 64 << 20);
  }

  @ParameterizedTest
  @ValueSource(longs = {64 << 20, 8 << 10})
  void aRefillIsGivenEachFactOnceAndNothingThatWasErasedSince(long heapBytes) throws Refused {
    heap = new HeapBudget(heapBytes);
    batching = new Batching(10, Duration.ZERO, 20);
    factsPerPoll = 70;
    IntStream.range(0, 5).forEach(round -> addCounts(200));
    IntStream.range(1, 200).forEach(i -> log.add(CHANNEL_TOTALS.fact("c" + i, null)));
    store.dropCheckpoint(0);

    attach();
    run(5_000);

    assertThat(stored().ready()).isTrue();
    assertThat(store.batchSizes.stream().mapToInt(size -> size).sum()).isEqualTo(200);
    assertThat(store.mostFacts).isEqualTo(1);
    assertThat(shown(CHANNEL_TOTALS, "c0")).isEqualTo(800);
  }

  @Test
  void aBacklogIsMergedAndWrittenInSlices() throws Refused {
    batching = new Batching(10, Duration.ZERO, 1_000);
    factsPerPoll = 250;
    attach();
    IntStream.range(0, 100).forEach(round -> addCounts(25));
    run(1_000);

    assertThat(store.batchSizes).containsExactly(10, 10, 5);
    assertThat(shown(CHANNEL_TOTALS, "c24")).isEqualTo(2_499);
    assertThat(stored().offset()).isEqualTo(2_500);
    assertThat(stored().isOutrun()).isFalse();
  }

  @Test
  void aBatchThatWasCutShortIsReadAgainAndTheCheckpointSaysSoUntilThen() throws Refused {
    batching = new Batching(10, Duration.ZERO, 1_000);
    attach();
    IntStream.range(0, 4).forEach(round -> addCounts(25));
    store.mostBatches = 2;
    assertThatThrownBy(() -> run(100)).isInstanceOf(Refused.class);
    assertThat(stored().offset()).isZero();

    store.mostBatches = Integer.MAX_VALUE;
    factsPerPoll = 50;
    attach();
    run(100);
    assertThat(stored().offset()).isEqualTo(50);
    assertThat(stored().isOutrun()).isTrue();
    run(1_100);
    assertThat(stored().isOutrun()).isFalse();
    assertThat(shown(CHANNEL_TOTALS, "c0")).isEqualTo(75);
  }

  @Test
  void aRebuiltShardIsReadyOnlyAtAnEndSampledSince() throws Refused {
    addCounts(3);
    run(100);
    sampling = false;
    now++;
    store.dropCheckpoint(0);
    attach();
    run(5_000);
    assertThat(stored().ready()).isFalse();

    sampling = true;
    run(200);

    assertThat(stored().ready()).isTrue();
    assertThat(store.facts).hasSize(3);
  }

  @Test
  void anIdleFollowerNoticesAnEmptiedStore() {
    store.dropCheckpoint(0);
    assertThatThrownBy(() -> run(1_000)).isInstanceOf(Refused.class);
  }

  @Test
  void aFollowerThatIsCutOffFromKafkaLeavesTheShardAlone() throws Refused {
    sampling = false;
    run(11_000);
    String stamp = stored().stamp();

    run(5_000);
    assertThat(stored().stamp()).isEqualTo(stamp);

    sampling = true;
    run(100);
    assertThat(stored().stamp()).isNotEqualTo(stamp);
  }

  @Test
  void aShardThatMayHaveMissedATombstoneIsWiped() throws Refused {
    store.facts.put(count("gone", 1), count("gone", 1));
    now += Duration.ofDays(8).toMillis();
    attach();
    assertThat(store.facts).hasSize(1);

    now += Duration.ofDays(2).toMillis();
    assertThatThrownBy(() -> run(100)).isInstanceOf(Refused.class);
    attach();

    assertThat(store.facts).isEmpty();
  }

  @Test
  void aCheckpointsAgeGoesByKafkasClockAndNeverStaysAhead() throws Refused {
    String generation = stored().generation();
    kafkaAhead = Duration.ofDays(5).toMillis();
    run(2_000);
    kafkaAhead = 0;
    run(2_000);
    assertThat(stored().caughtUpAt()).isBetween(now - 2_000, now);

    now += Duration.ofDays(400).toMillis();
    kafkaAhead = -Duration.ofDays(400).toMillis();
    attach();
    run(2_000);
    assertThat(stored().generation()).isEqualTo(generation);

    store.fields.put("caught_up_at", "" + now); // As an older release with that clock writes it.
    attach();
    assertThat(stored().generation()).isNotEqualTo(generation);
  }

  @Test
  void tombstonesThatAreKeptForGoodAreNeverMissed() throws Refused {
    assertThat(FactsTopic.tombstoneLife(new Config(List.of()))).isEmpty();
    for (String never : new String[] {"-1", "-5000", "", null}) {
      assertThat(FactsTopic.tombstoneLife(retention(never))).isEmpty();
    }
    assertThat(FactsTopic.tombstoneLife(retention("60000"))).contains(Duration.ofMinutes(1));

    String generation = stored().generation();
    tombstoneLife = null;
    now += Duration.ofDays(1_000).toMillis();
    attach();
    run(100);
    assertThat(stored().generation()).isEqualTo(generation);
  }

  @Test
  void otherFactsAreRefusedAndAnIdOfZeroMatchesAny() throws Refused {
    id = "another";
    assertThatThrownBy(this::attach).hasMessageContaining("tally rebuild heap");

    for (String next : List.of(Uuid.ZERO_UUID.toString(), "known at last")) {
      id = next;
      attach();
      run(100);
      assertThat(stored().topicId()).isEqualTo(next);
    }

    id = Uuid.ZERO_UUID.toString();
    layout = new Layout(3, layout.zone());
    assertThatThrownBy(this::attach).hasMessageContaining("tally rebuild heap");
  }

  private void flood(int millis) throws Refused {
    for (int step = 0; step < millis / 100; step++) {
      addCounts(200);
      run(100);
    }
  }

  private void addCounts(int channels) {
    LongStream.range(0, channels).forEach(n -> log.add(count("c" + n, log.size())));
  }

  private static Fact count(String channel, long count) {
    return CHANNEL_TOTALS.fact(channel, count);
  }

  private static Config retention(String millis) {
    return new Config(List.of(new ConfigEntry("delete.retention.ms", millis)));
  }
}
