package io.tallystream.processors;

import static java.util.Objects.requireNonNull;

import io.tallystream.core.Input;
import io.tallystream.core.InvalidEventException;
import io.tallystream.core.Rule;
import io.tallystream.facts.Encoder;
import io.tallystream.processors.shard.Parcels;
import io.tallystream.processors.state.BeforeCommit;
import io.tallystream.processors.state.Routed;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;
import org.jspecify.annotations.Nullable;

/**
 * Reads what producers sent. A valid event goes on to its shard, and anything else to the rejects.
 * Kafka costs far more per record than per byte, so a shard's events go many to a parcel.
 */
final class Router extends ContextualProcessor<byte[], byte[], Integer, byte[]> {
  static final String BEFORE_COMMIT = "before-routing-commit";

  /** The format that brought parcels of many events. */
  private static final int PACKING = 2;

  /**
   * No commit can come within a poll, and a poll brings up to 500 parcels. With so few events in
   * each, even a slow thread ends them before its transaction times out.
   */
  static final int EVENTS_PER_PARCEL = 32;

  /** All parcels go once they have this much on average. */
  private static final int PARCEL_BYTES = 4 << 10;

  private final Intake intake;
  private final Map<String, Input> inputs;

  private final Supplier<Pace> pace;
  private final EventMeters meters;
  private final long mostWaitingBytes;

  private record Destination(int shard, String batch) {}

  private static final class Parcel {
    final Encoder bytes;
    int room = EVENTS_PER_PARCEL;

    Parcel(Destination to) {
      bytes = Parcels.ofMany(to.batch);
    }
  }

  private final Map<Destination, Parcel> waiting = new HashMap<>();
  private @Nullable BeforeCommit beforeCommit;
  private int waitingBytes;
  private long latestAppendTime;

  Router(Intake intake, Map<String, Input> inputs, Supplier<Pace> pace, EventMeters meters) {
    this.intake = intake;
    this.inputs = inputs;

    this.pace = pace;
    this.meters = meters;
    int shards = intake.layout().shards(); // By default there are no more routers than that.
    mostWaitingBytes =
        Math.min((long) PARCEL_BYTES * shards, Runtime.getRuntime().maxMemory() / 32 / shards);
  }

  /** Called again after a failed transaction, whose events will be read again. */
  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    super.init(context);
    waiting.clear();
    waitingBytes = 0;
    beforeCommit = context.<BeforeCommit>getStateStore(BEFORE_COMMIT);
    beforeCommit.run(this::dispatch, pace.get().due);
  }

  @Override
  public void close() {
    pace.get().closed(context());
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    pace.get().took(context());
    requireNonNull(beforeCommit).markDue();
    latestAppendTime = record.timestamp();
    Routed event;
    String batch;
    try {
      batch = intake.batch(record.headers());
      event = read(record, batch);
    } catch (InvalidEventException e) {
      context()
          .forward(RejectRecords.of(e.getMessage(), record.value(), record.timestamp(), context()));
      context().forward(new Record<>(0, Parcels.reject(), record.timestamp()));
      meters.countReject();
      return;
    }
    intake.shardsOf(event).forEach(shard -> send(new Destination(shard, batch), event));
  }

  private void send(Destination to, Routed event) {
    if (intake.format().known() < PACKING) {
      context().forward(new Record<>(to.shard, Parcels.of(event), latestAppendTime));
      return;
    }
    Parcel parcel = waiting.computeIfAbsent(to, this::open);
    int before = parcel.bytes.size();
    waitingBytes += event.write(parcel.bytes).size() - before;
    // An event that may take a sweep's first step fills half of a parcel.
    parcel.room -= event.type().rule().has(Rule.Trait.SWEEPS) ? EVENTS_PER_PARCEL / 2 : 1;
    if (parcel.room <= 0) {
      waiting.remove(to);
      waitingBytes -= parcel.bytes.size();
      forward(to, parcel);
    } else if (waitingBytes > mostWaitingBytes) {
      dispatch();
    }
  }

  private Parcel open(Destination to) {
    var parcel = new Parcel(to);
    waitingBytes += parcel.bytes.size();
    return parcel;
  }

  private void dispatch() {
    waiting.forEach(this::forward);
    waiting.clear();
    waitingBytes = 0;
  }

  private void forward(Destination to, Parcel parcel) {
    context().forward(new Record<>(to.shard, parcel.bytes.toBytes(), latestAppendTime));
  }

  private Routed read(Record<byte[], byte[]> record, String batch) {
    RecordMetadata position = context().recordMetadata().orElseThrow();
    Input input = requireNonNull(inputs.get(position.topic()));
    return intake.read(
        record.value(),
        batch,
        new Intake.Position(input, position.partition(), position.offset(), record.timestamp()));
  }
}
