package io.tallystream.processors;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.Counter;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.EventType;
import io.tallystream.core.Input;
import io.tallystream.core.InvalidEventException;
import io.tallystream.core.Layout;
import io.tallystream.core.Times;
import io.tallystream.processors.state.Routed;
import io.tallystream.projection.TopicPlan;
import java.time.Instant;
import java.util.Arrays;
import java.util.Map;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.apache.kafka.streams.processor.api.RecordMetadata;

/**
 * Reads what producers sent. A valid event goes on, keyed by its shard. Anything else goes on
 * without a key, as it came, with its position and the reason in headers.
 */
final class Router extends ContextualProcessor<byte[], byte[], Integer, byte[]> {
  /** Sent to a shard in place of an event, so that rejects are counted exactly once too. */
  static final byte[] REJECTED = {};

  private static final int MAX_KEPT_BYTES = TopicPlan.MAX_REJECT_BYTES / 4 * 3;

  private final Layout layout;
  private final Map<String, Input> inputs;
  private final ThreadLocal<Pace> pace;
  private final Counter rejects;

  Router(Layout layout, Map<String, Input> inputs, ThreadLocal<Pace> pace, Counter rejects) {
    this.layout = layout;
    this.inputs = inputs;
    this.pace = pace;
    this.rejects = rejects;
  }

  @Override
  public void init(ProcessorContext<Integer, byte[]> context) {
    super.init(context);
    context.schedule(Pace.TICK, PunctuationType.WALL_CLOCK_TIME, now -> pace.get().tick(context));
  }

  @Override
  public void process(Record<byte[], byte[]> record) {
    pace.get().took(record.timestamp(), context());
    RecordMetadata position = context().recordMetadata().orElseThrow();
    Routed event;
    try {
      event = read(record, position);
    } catch (InvalidEventException e) {
      reject(record, position, e.getMessage());
      return;
    }
    byte[] bytes = Routed.CODEC.encode(event);
    if (event.type() == EventType.ERASE) {
      for (int shard = 0; shard < layout.shards(); shard++) {
        context().forward(new Record<>(shard, bytes, record.timestamp()));
      }
    } else {
      context().forward(new Record<>(layout.shardOf(event.subject()), bytes, record.timestamp()));
    }
  }

  private Routed read(Record<byte[], byte[]> record, RecordMetadata position) {
    Input input = requireNonNull(inputs.get(position.topic()));
    Event event = EventJson.read(record.value(), input.defaultType(), layout.zone());
    Instant appended = Instant.ofEpochMilli(record.timestamp());
    Instant time = requireNonNull(event.time() == null ? event.at(appended).time() : event.time());
    Times.checkNotAhead(time, appended);
    return new Routed(
        event.type(),
        requireNonNullElse(event.user(), ""),
        requireNonNullElse(event.item(), requireNonNullElse(event.channel(), "")),
        id(event, record.timestamp(), input, position),
        requireNonNullElse(event.text(), ""),
        time.toEpochMilli());
  }

  /**
   * A message, or a user's view, without an id is its own event. It is named after its place in
   * Kafka, so that it can be listed, retracted and erased.
   */
  private static String id(Event event, long appended, Input input, RecordMetadata position) {
    if (event.id() != null) {
      return event.id();
    }
    boolean needed =
        event.type() == EventType.MESSAGE
            || (event.type() == EventType.VIEW && event.user() != null);
    return needed
        ? "~"
            + appended
            + "-"
            + input.defaultType().label()
            + "-"
            + position.partition()
            + "-"
            + position.offset()
        : "";
  }

  private void reject(Record<byte[], byte[]> record, RecordMetadata position, String reason) {
    byte[] value = record.value();
    int size = value == null ? 0 : value.length;
    byte[] kept = size > MAX_KEPT_BYTES ? Arrays.copyOf(value, MAX_KEPT_BYTES) : value;
    var reject = new Record<Integer, byte[]>(null, kept, record.timestamp());
    reject
        .headers()
        .add("reason", text(reason))
        .add("topic", text(position.topic()))
        .add("partition", text(position.partition()))
        .add("offset", text(position.offset()))
        .add("time", text(record.timestamp()))
        .add("size", text(size));
    context().forward(reject);
    context().forward(new Record<>(0, REJECTED, record.timestamp()));
    rejects.increment();
  }

  private static byte[] text(Object value) {
    return value.toString().getBytes(UTF_8);
  }
}
