package io.tallystream.processors;

import io.tallystream.processors.shard.Shard;
import io.tallystream.processors.state.BeforeCommit;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.kafka.streams.processor.api.ProcessingContext;
import org.jspecify.annotations.Nullable;

/**
 * Shares one stream thread's time. A commit makes events visible, but costs a record for each fact
 * touched and a round of markers. So the thread commits as soon as it has handled all that Kafka
 * has for it, and seldom while it works off a backlog. While events flow, sweeps get at most half
 * of its time.
 */
final class Pace {
  static final Duration TICK = Duration.ofMillis(10);
  static final Duration SLOWEST_COMMIT = Duration.ofSeconds(5);

  /** Under a steady flow. An idle thread saves up a few, since an event needs two. */
  private static final long NANOS_PER_COMMIT = Duration.ofMillis(30).toNanos();

  private static final int SAVED_COMMITS = 4;

  /** Another thread's shards cannot read past this thread's open transaction. */
  private static final long SLOWEST_SHARED_NANOS = Duration.ofMillis(500).toNanos();

  private static final long LONGEST_SWEEP_NANOS = Duration.ofMillis(50).toNanos();
  private static final ThreadLocal<Pace> OF_THREAD =
      ThreadLocal.withInitial(() -> new Pace(System::nanoTime));

  /** How a thread stands to its partitions. */
  enum Load {
    KEEPING_UP,
    /**
     * It has a backlog, and an open transaction holds up nobody: it has all shards, or they have
     * routed events waiting, as those of other threads then have too.
     */
    BEHIND,
    /** It has a backlog to route, for which other threads' shards are waiting. */
    AWAITED
  }

  /** The tasks that have worked since the last commit. */
  final Set<BeforeCommit> due = new LinkedHashSet<>();

  private final LongSupplier nanos;
  private Load load = Load.KEEPING_UP;
  private int unhandled;

  /** The task that worked last. Kafka Streams heeds a wish to commit only from one that has. */
  private @Nullable ProcessingContext lastTask;

  private boolean worked;
  private boolean swept;
  private long sweptSince;
  private long beganAt;
  private long nextCommitAt;
  private long sweepCredit;
  private long creditedAt;

  Pace(LongSupplier nanos) {
    this.nanos = nanos;
    creditedAt = nanos.getAsLong();
    beganAt = creditedAt;
    nextCommitAt = creditedAt;
  }

  static Pace ofThisThread() {
    return OF_THREAD.get();
  }

  /** Notes a poll. Kafka Streams handles all of its records before it polls again. */
  void polled(int records, Load load) {
    beganAt = worked ? beganAt : nanos.getAsLong();
    unhandled = records;
    this.load = load;
    if (records == 0) {
      sweepCredit = LONGEST_SWEEP_NANOS;
      tick();
    }
  }

  /** Notes a record. A commit that it asks for comes once the record is handled. */
  void took(ProcessingContext task) {
    wrote(task);
    if (--unhandled == 0) {
      tick();
    }
  }

  /**
   * Asks for a commit, which covers every task of the thread, if one is due. None is in the middle
   * of a poll's records: where commits are slow, one would be due again after every record.
   */
  void tick() {
    long now = nanos.getAsLong();
    boolean due =
        switch (load) {
          case KEEPING_UP -> now - nextCommitAt >= 0;
          case BEHIND -> false;
          case AWAITED -> now - beganAt >= SLOWEST_SHARED_NANOS;
        };
    // Nobody waits for the middle of a sweep, and its steps merge as events do.
    boolean wanted = worked || (swept && now - sweptSince >= SLOWEST_SHARED_NANOS);
    if (wanted && due && unhandled <= 0 && lastTask != null) {
      lastTask.commit();
      worked = false;
      swept = false;
      nextCommitAt =
          Math.max(nextCommitAt, now - SAVED_COMMITS * NANOS_PER_COMMIT) + NANOS_PER_COMMIT;
    }
  }

  /** Notes that a task has something to commit. */
  void wrote(ProcessingContext task) {
    lastTask = task;
    worked = true;
  }

  /** Notes that a task has stopped, after its work was committed or given up. */
  void closed(ProcessingContext task) {
    lastTask = task.equals(lastTask) ? null : lastTask;
  }

  /** Steps through sweeps for as long as their share allows. */
  void sweep(Shard shard, ProcessingContext task) {
    while (shard.isSweeping()) {
      long start = nanos.getAsLong();
      sweepCredit = Math.min(sweepCredit + start - creditedAt, LONGEST_SWEEP_NANOS);
      creditedAt = start;
      if (sweepCredit <= 0) {
        return;
      }
      shard.step();
      lastTask = task;
      sweptSince = swept ? sweptSince : start;
      swept = true;
      worked |= !shard.isSweeping();
      creditedAt = nanos.getAsLong();
      sweepCredit -= creditedAt - start;
    }
  }
}
