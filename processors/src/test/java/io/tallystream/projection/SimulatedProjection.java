package io.tallystream.projection;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.tallystream.core.Layout;
import io.tallystream.query.StoreUnavailableException;
import io.tallystream.simulation.FactLog;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** One process's real {@link Follower}s, reading from logs on the heap. */
public final class SimulatedProjection implements FactSource {
  private final Layout layout;
  private final List<FactLog> logs;
  private final Clock clock;
  private final Target target;
  private final Map<Integer, Follower> followers = new HashMap<>();

  public SimulatedProjection(
      Layout layout, List<FactLog> logs, Store store, int batch, Clock clock) {
    this.layout = layout;
    this.logs = logs;
    this.clock = clock;
    var meters = Meters.of(new CompositeMeterRegistry(), store.name());
    target =
        new Target(
            store,
            this,
            new Batching(batch, Duration.ZERO, 4 * batch),
            "simulation",
            clock,
            meters,
            new HeapBudget(4 << 20));
  }

  /** Polls up to {@code records} of a shard's facts, and does what is due. */
  public void step(int shard, int records) {
    try {
      Follower follower = followers.get(shard);
      if (follower == null) {
        followers.put(shard, Follower.attach(shard, target));
      } else if (follower.isWiping()) {
        follower.wipe();
      } else {
        poll(follower, logs.get(shard), records);
        var unused = follower.writeIfDue(); // Every poll starts from the follower's position.
      }
    } catch (Follower.Refused | StoreUnavailableException e) {
      followers.remove(shard);
    }
  }

  public void crash() {
    followers.clear();
  }

  private static void poll(Follower follower, FactLog log, int limit) throws Follower.Refused {
    List<FactLog.Entry> read = log.read(follower.position().offset(), limit);
    long next = read.size() < limit ? log.end() : read.get(limit - 1).offset() + 1;
    follower.accept(
        read.stream()
            .map(
                it ->
                    new ConsumerRecord<>(
                        "facts", 0, it.offset(), it.fact().key(), it.fact().value()))
            .toList(),
        new OffsetAndMetadata(next));
  }

  @Override
  public String id() {
    return "facts";
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public long now() {
    return clock.millis();
  }

  @Override
  public End end(int shard) {
    return new End(logs.get(shard).end(), clock.millis());
  }

  @Override
  public Optional<Duration> tombstoneLife() {
    return Optional.of(FactLog.TOMBSTONE_LIFE);
  }
}
