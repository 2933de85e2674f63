package io.tallystream.simulation;

import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Layout;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.Scope;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.processors.SimulatedThread;
import io.tallystream.processors.shard.Audit;
import io.tallystream.processors.shard.Parcels;
import io.tallystream.processors.shard.Shard;
import io.tallystream.projection.Checkpoint;
import io.tallystream.projection.SimulatedProjection;
import io.tallystream.testkit.AwkwardEvents;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A namespace with no servers, in which a seed decides what happens next and what goes wrong. */
final class World {
  private static final class Time extends Clock {
    long millis;

    @Override
    public Instant instant() {
      return Instant.ofEpochMilli(millis);
    }

    @Override
    public ZoneId getZone() {
      return ZoneOffset.UTC;
    }

    @Override
    public Clock withZone(ZoneId zone) {
      throw new UnsupportedOperationException();
    }
  }

  final Layout layout;
  final MemoryRedis redis = new MemoryRedis();
  final SimulatedThread thread;
  final RedisView cells;
  final List<FactLog> logs;

  private final Random random;
  private final Time time = new Time();

  /** Two, as when one has lost its shards and does not know it yet. */
  private final List<SimulatedProjection> projections;

  /** While there is one, Redis loses nothing. */
  private Runnable watcher;

  World(int shards, int format, Instant now, Random random) {
    this.random = random;
    layout = new Layout(shards, AwkwardEvents.ZONE);
    cells = new RedisView(redis, layout);
    time.millis = now.toEpochMilli();
    logs = Stream.generate(FactLog::new).limit(shards).toList();
    long heap = 500L << random.nextInt(12);
    // A shard's share shrinks when its node gains shards, so it can run full between any two facts.
    int calm = 10 << random.nextInt(8);
    var limits =
        new Shard.Limits(() -> random.nextInt(calm) == 0 ? 0 : heap, 1 + random.nextInt(4));
    thread = new SimulatedThread(layout, format, origin(), limits, logs, time, random);
    projections =
        Stream.generate(
                () -> new SimulatedProjection(layout, logs, redis, 1 + random.nextInt(40), time))
            .limit(2)
            .toList();
  }

  /** Each shard finds out by itself, so it is a moment before a wait covers what it then does. */
  void upgrade() {
    thread.upgrade();
    thread.punctuate();
    thread.commit();
  }

  /** Every shard gets it, as from one transaction. */
  void order(byte[] parcel) {
    shards().forEach(shard -> thread.order(shard, parcel));
  }

  /** Does something in which Redis loses no data, with a check of each state that reads can see. */
  void watching(Runnable check, Runnable work) {
    watcher = check;
    work.run();
    watcher = null;
  }

  boolean isReady() {
    return shards()
        .allMatch(shard -> redis.checkpoint(shard).filter(Checkpoint::ready).isPresent());
  }

  /** What its exports call it. A copy has another shard count than its source. */
  String origin() {
    return "of-" + layout.shards();
  }

  void steps(int count) {
    IntStream.range(0, count).forEach(any -> step());
  }

  void forget(Scope scope, Instant before) {
    order(Parcels.forget(scope, before.toEpochMilli()));
  }

  /** Steps in which nothing goes wrong. */
  void calmSteps(int count) {
    IntStream.range(0, count).forEach(any -> step(20));
  }

  void step() {
    step(24);
  }

  private void step(int kinds) {
    int shard = random.nextInt(layout.shards());
    int writes = redis.writes();
    time.millis += random.nextInt(60);
    switch (random.nextInt(kinds)) {
      case 0, 1, 2, 3, 4 -> thread.route(1 + random.nextInt(12));
      case 5, 6, 7, 8 -> thread.decide(shard, 1 + random.nextInt(2));
      case 9, 10, 11 -> thread.punctuate();
      case 12, 13, 14 -> thread.commit();
      case 15, 16, 17, 18, 19 -> projections.get(0).step(shard, 1 + random.nextInt(60));
      case 20 -> projections.get(1).step(shard, 1 + random.nextInt(60));
      case 21 -> thread.abort();
      default -> mishap(shard);
    }
    if (watcher != null && redis.writes() > writes && isReady()) {
      watcher.run();
    }
  }

  private void mishap(int shard) {
    int mishap = random.nextInt(10);
    switch (watcher != null && (mishap == 5 || mishap == 6) ? 0 : mishap) {
      case 0 -> thread.crash();
      case 1 -> projections.get(0).crash();
      case 2 -> redis.loseReply();
      case 3, 4 -> redis.save();
      case 5 -> redis.rollBack();
      case 6 -> redis.dropCheckpoint(shard);
      default -> {
        Duration pause = random.nextInt(6) == 0 ? FactLog.TOMBSTONE_LIFE : FactLog.COMPACTION_LAG;
        time.millis += pause.toMillis() + 1;
        logs.get(shard).compact(time.millis);
      }
    }
  }

  /** Goes on with no more faults, until all is decided. Sweeps may still be under way. */
  void decideAll() {
    while (!thread.hasDecidedAll()) {
      thread.route(Integer.MAX_VALUE);
      shards().forEach(shard -> thread.decide(shard, Integer.MAX_VALUE));
      thread.commit();
    }
  }

  /** Goes on with no more faults, until the store shows everything. */
  void settle() {
    do {
      decideAll();
      IntStream.range(0, 200).forEach(any -> thread.punctuate());
      thread.commit();
    } while (shards().anyMatch(this::isSweeping));
    shards().forEach(this::follow);
  }

  private boolean isSweeping(int shard) {
    return new Shard(logs.get(shard).restore(), layout, Shard.Limits.oneOf(() -> 1)).isSweeping();
  }

  private void follow(int shard) {
    Predicate<Checkpoint> done = at -> at.ready() && at.offset() == logs.get(shard).end();
    for (int steps = 0; redis.checkpoint(shard).filter(done).isEmpty(); steps++) {
      assertThat(steps).as("steps that the projection has taken").isLessThan(20);
      time.millis += 1_000;
      projections.get(0).step(shard, Integer.MAX_VALUE);
    }
  }

  /** What {@code verify} and {@code export} would work on at this moment. */
  Audit audit(int shard) {
    return new Audit(logs.get(shard).restore(), new MemoryStore(), layout);
  }

  /** Adds to some item's totals behind the processors' back, as a fault of theirs would. */
  void spoilATotal(int shard) {
    List<Fact> totals =
        logs.get(shard).restore().withPrefix(ITEM_TOTALS.prefix().toBytes()).toList();
    if (!totals.isEmpty()) {
      Fact any = totals.get(random.nextInt(totals.size()));
      Score was = ITEM_TOTALS.value(any);
      var wrong =
          new Score(
              was.counts().plus(Counts.of(3, 0, 2, 1)),
              was.placement(),
              was.exact(),
              was.carried());
      logs.get(shard).commit(List.of(ITEM_TOTALS.fact(ITEM_TOTALS.key(any), wrong)), time.millis);
      thread.crash();
    }
  }

  IntStream shards() {
    return IntStream.range(0, layout.shards());
  }
}
