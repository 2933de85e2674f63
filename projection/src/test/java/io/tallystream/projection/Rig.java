package io.tallystream.projection;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.core.Layout;
import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.projection.Follower.Refused;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;

/** Runs a follower between a list of facts and a {@link HeapStore}, on a clock of its own. */
class Rig implements FactSource {
  final HeapStore store = new HeapStore();
  final List<Fact> log = new ArrayList<>();
  Batching batching = new Batching(20_000, Duration.ofSeconds(2));
  Layout layout = Layout.DEFAULT;
  String id = "topic";
  Duration tombstoneLife = Duration.ofDays(10);
  long now = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();
  HeapBudget heap = new HeapBudget(64 << 20);
  long kafkaAhead;
  int factsPerPoll = Integer.MAX_VALUE;
  boolean sampling = true;

  private End end;
  private Follower follower;
  private int position;

  void attach() throws Refused {
    var meters = Meters.of(new SimpleMeterRegistry(), "heap");
    follower =
        Follower.attach(
            0,
            new Target(
                store, this, batching, "test", () -> Instant.ofEpochMilli(now), meters, heap));
    while (follower.isWiping()) {
      follower.wipe();
    }
    position = (int) follower.position().offset();
  }

  /** Polls ten times a second. */
  void run(int millis) throws Refused {
    for (long until = now + millis; now < until; ) {
      now += 100;
      if (sampling) {
        end = new End(log.size(), now);
      }
      int next = position + Math.min(factsPerPoll, log.size() - position);
      if (next > position) {
        follower.accept(
            IntStream.range(position, next).mapToObj(this::record).toList(),
            new OffsetAndMetadata(next));
      }
      position = follower.writeIfDue() ? (int) follower.position().offset() : next;
    }
  }

  private ConsumerRecord<byte[], byte[]> record(int offset) {
    return new ConsumerRecord<>("facts", 0, offset, log.get(offset).key(), log.get(offset).value());
  }

  Checkpoint stored() {
    return store.checkpoint(0).orElseThrow();
  }

  <K, V> V shown(FactType<K, V> type, K key) {
    Fact fact = store.facts.get(type.fact(key, null));
    return fact == null ? null : type.value(fact);
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public Layout layout() {
    return layout;
  }

  @Override
  public End end(int shard) {
    return end;
  }

  @Override
  public Optional<Duration> tombstoneLife() {
    return Optional.ofNullable(tombstoneLife);
  }

  @Override
  public long now() {
    return now + kafkaAhead;
  }
}
