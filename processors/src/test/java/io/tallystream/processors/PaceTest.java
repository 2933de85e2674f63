package io.tallystream.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.EventType;
import io.tallystream.core.Layout;
import io.tallystream.facts.Encoder;
import io.tallystream.facts.Fact;
import io.tallystream.facts.store.SortedStore;
import io.tallystream.processors.Pace.Load;
import io.tallystream.processors.shard.Parcels;
import io.tallystream.processors.shard.Shard;
import io.tallystream.processors.state.Routed;
import io.tallystream.simulation.MemoryStore;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.kafka.streams.processor.api.MockProcessorContext;
import org.junit.jupiter.api.Test;

class PaceTest {
  private final MockProcessorContext<Void, Void> context = new MockProcessorContext<>();
  private long nanos;
  private final Pace pace = new Pace(() -> nanos);

  @Test
  void aLoneRecordIsCommittedAtOnce() {
    assertThat(commits(1, 1, Load.KEEPING_UP, Duration.ZERO)).isEqualTo(1);
  }

  @Test
  void aSteadyFlowIsCommittedEvery30Milliseconds() {
    assertThat(commits(3_000, 1, Load.KEEPING_UP, Duration.ZERO)).isBetween(100, 101);
  }

  @Test
  void slowCommitsStillCoverWholePolls() {
    assertThat(commits(10, 100, Load.KEEPING_UP, Duration.ofSeconds(1))).isEqualTo(10);
  }

  @Test
  void aSharedBacklogGetsHalfASecondOfWorkHoweverSlowACommitIs() {
    assertThat(commits(20, 100, Load.AWAITED, Duration.ofSeconds(1))).isEqualTo(4);
  }

  @Test
  void aBacklogThatHoldsUpNobodyIsLeftToTheCommitInterval() {
    assertThat(commits(20, 100, Load.BEHIND, Duration.ZERO)).isZero();
  }

  @Test
  void anEmptyPollCommitsWhatABacklogHasLeftUnlessItsTaskHasClosed() {
    commits(1, 100, Load.BEHIND, Duration.ZERO);
    pace.polled(0, Load.KEEPING_UP);
    assertThat(context.committed()).isTrue();

    context.resetCommit();
    commits(1, 100, Load.BEHIND, Duration.ZERO);
    pace.closed(context);
    pace.polled(0, Load.KEEPING_UP);
    assertThat(context.committed()).isFalse();
  }

  @Test
  void aSweepThatHasTheThreadToItselfTakesNearlyAllOfItAndCommitsSeldom() {
    var shard = new Shard(new SlowStore(), Layout.DEFAULT, new Shard.Limits(() -> 1 << 20, 1));
    Encoder parcel = Parcels.ofMany();
    IntStream.range(0, 1_000)
        .forEach(i -> new Routed(EventType.LIKE, "u", "p" + i, "", "", 1).write(parcel));
    shard.take(
        new Routed(EventType.ERASE, "u", "", "", "", 2).write(parcel).toBytes(),
        3,
        (event, effect) -> {});

    int polls = 0;
    int commits = 0;
    for (; shard.isSweeping(); polls++) {
      nanos += Pace.TICK.toNanos();
      pace.polled(0, Load.KEEPING_UP);
      pace.sweep(shard, context);
      pace.tick();
      commits += context.committed() ? 1 : 0;
      context.resetCommit();
    }

    assertThat(polls).isLessThan(30);
    assertThat(commits).isBetween(2, 4);
  }

  /** Each scan takes a millisecond. */
  private final class SlowStore implements SortedStore {
    private final MemoryStore store = new MemoryStore();

    @Override
    public byte[] get(byte[] key) {
      return store.get(key);
    }

    @Override
    public void putAll(List<Fact> facts) {
      store.putAll(facts);
    }

    @Override
    public List<Fact> scan(byte[] from, byte[] before, int limit) {
      nanos += 1_000_000;
      return store.scan(from, before, limit);
    }
  }

  /** Plays a stream thread on which each record takes a millisecond and is followed by a tick. */
  private int commits(int polls, int records, Load load, Duration perCommit) {
    int commits = 0;
    for (int poll = 0; poll < polls; poll++) {
      pace.polled(records, load);
      for (int record = 0; record < records; record++) {
        nanos += 1_000_000;
        pace.took(context);
        pace.tick();
        if (context.committed()) {
          context.resetCommit();
          nanos += perCommit.toNanos();
          commits++;
        }
      }
    }
    return commits;
  }
}
