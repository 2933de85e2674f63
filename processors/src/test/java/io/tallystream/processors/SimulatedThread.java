package io.tallystream.processors;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.tallystream.core.BatchName;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.processors.shard.Shard;
import io.tallystream.simulation.FactLog;
import io.tallystream.topics.StoredFormat;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.apache.kafka.streams.processor.api.Record;

/** A stream thread with the real router and deciders, whose transactions end when it is told. */
public final class SimulatedThread {
  private static final int INPUT_PARTITION = -1;
  private static final String INPUT = "input";
  private static final EventMeters METERS = new EventMeters(new CompositeMeterRegistry());

  /** A topic's committed records, and how far the thread has read them. */
  private static final class Partition {
    final List<Record<?, byte[]>> records = new ArrayList<>();
    int position;
    int committed;
  }

  private final Layout layout;
  private final Shard.Limits limits;
  private final List<FactLog> logs;
  private final Clock clock;
  private final long appendTime;
  private final Pace pace;
  private final Partition input = new Partition();
  private final List<Partition> routed;
  private SimulatedTask<byte[], Integer> router;
  private List<SimulatedTask<Integer, String>> deciders;
  private final String origin;
  private int format;
  private long nanos;
  private boolean commitWanted;
  private int rejects;

  /** Kafka stamps every record with {@code appendTime}, however far the clock goes on. */
  public SimulatedThread(
      Layout layout,
      int format,
      String origin,
      Shard.Limits limits,
      List<FactLog> logs,
      Clock clock,
      Random random) {
    this.format = format;
    this.origin = origin;
    this.layout = layout;
    this.limits = limits;
    this.logs = logs;
    this.clock = clock;
    appendTime = clock.millis();
    pace = new Pace(() -> nanos += random.nextInt(20_000_000));
    routed = Stream.generate(Partition::new).limit(layout.shards()).toList();
    crash();
  }

  public void publish(Event event) {
    input.records.add(new Record<>(null, EventJson.write(event), appendTime));
  }

  public void publish(Event event, String batch) {
    publish(event);
    input
        .records
        .get(input.records.size() - 1)
        .headers()
        .add(BatchName.HEADER, batch.getBytes(UTF_8));
  }

  public void order(int shard, byte[] parcel) {
    routed.get(shard).records.add(new Record<>(shard, parcel, appendTime));
  }

  /** The node learns that the newest format has been switched on. */
  public void upgrade() {
    format = StoredFormat.LATEST;
  }

  public void route(int records) {
    for (int left = records; left > 0 && input.position < input.records.size(); left--) {
      Record<?, byte[]> next = input.records.get(input.position);
      router.process(null, next.value(), next.headers(), appendTime, INPUT, input.position++);
    }
  }

  public void decide(int shard, int records) {
    Partition from = routed.get(shard);
    for (int left = records; left > 0 && from.position < from.records.size(); left--) {
      Record<?, byte[]> next = from.records.get(from.position);
      deciders
          .get(shard)
          .process(shard, next.value(), next.headers(), appendTime, "routed", from.position++);
    }
  }

  /** Sweeps go on, and the thread commits if the processors ask it to. */
  public void punctuate() {
    tasks().forEach(task -> task.punctuate(clock.millis()));
    pace.tick();
    if (commitWanted) {
      commit();
    }
  }

  public void commit() {
    commitWanted = false;
    tasks().forEach(SimulatedTask::prepareCommit);
    for (int shard = 0; shard < layout.shards(); shard++) {
      logs.get(shard).commit(deciders.get(shard).written, clock.millis());
    }
    for (Record<?, ?> record : tasks().flatMap(task -> task.forwarded.stream()).toList()) {
      if (record.key() instanceof Integer shard) {
        order(shard, (byte[]) record.value());
      } else {
        rejects++;
      }
    }
    tasks().forEach(task -> task.forwarded.clear());
    tasks().forEach(task -> task.written.clear());
    partitions().forEach(partition -> partition.committed = partition.position);
  }

  /** The transaction fails, and the same tasks go on from the last commit. */
  public void abort() {
    partitions().forEach(partition -> partition.position = partition.committed);
    router.revive(null);
    for (int shard = 0; shard < layout.shards(); shard++) {
      deciders.get(shard).revive(logs.get(shard).restore());
    }
  }

  /** The process dies, and another takes over. */
  public void crash() {
    var stored =
        new StoredFormat() {
          @Override
          public int known() {
            return format;
          }

          @Override
          public int current() {
            return format;
          }
        };
    Runnable ask = () -> commitWanted = true;
    var routing =
        new Router(
            new Intake(layout, stored, origin), Map.of(INPUT, Input.LIKES), () -> pace, METERS);
    router = new SimulatedTask<>(routing, clock, ask);
    deciders =
        Stream.generate(
                () ->
                    new Decider(
                        layout, stored, limits, new HashSet<>(), List.of(), () -> pace, METERS))
            .limit(layout.shards())
            .map(decider -> new SimulatedTask<>(decider, clock, ask))
            .toList();
    abort();
  }

  public boolean hasRoutedAll() {
    return input.committed == input.records.size();
  }

  public boolean hasDecidedAll() {
    return partitions().allMatch(partition -> partition.committed == partition.records.size());
  }

  /** How far it has committed each shard's parcels and, under {@link #INPUT_PARTITION}, events. */
  public Map<Integer, Long> processed() {
    Map<Integer, Long> committed = new HashMap<>(Map.of(INPUT_PARTITION, (long) input.committed));
    for (int shard = 0; shard < layout.shards(); shard++) {
      committed.put(shard, (long) routed.get(shard).committed);
    }
    return committed;
  }

  public Map<Integer, Long> inputEnds() {
    return Map.of(INPUT_PARTITION, (long) input.records.size());
  }

  public List<Long> routedEnds() {
    return routed.stream().map(partition -> (long) partition.records.size()).toList();
  }

  public int rejects() {
    return rejects;
  }

  private Stream<SimulatedTask<?, ?>> tasks() {
    return Stream.concat(Stream.of(router), deciders.stream());
  }

  private Stream<Partition> partitions() {
    return Stream.concat(Stream.of(input), routed.stream());
  }
}
