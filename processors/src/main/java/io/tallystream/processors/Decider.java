package io.tallystream.processors;

import io.tallystream.core.EventJson;
import io.tallystream.core.EventType;
import io.tallystream.core.Layout;
import io.tallystream.processors.state.BeforeCommit;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Routed;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Shard} as a stream task. It forwards only jobs, keyed by their queue. */
final class Decider extends ContextualProcessor<Integer, byte[], String, byte[]> {
  static final String FACTS = "facts";
  static final String BEFORE_COMMIT = "before-commit";

  /** The heap that unflushed facts may take, in all shards together. */
  private static final long PENDING_BYTES = 64L << 20;

  private final Layout layout;
  private final List<QueueFeed> feeds;
  private final ThreadLocal<Pace> pace;
  private final EventMeters meters;
  private @Nullable Shard shard;

  Decider(Layout layout, List<QueueFeed> feeds, ThreadLocal<Pace> pace, EventMeters meters) {
    this.layout = layout;
    this.feeds = feeds;
    this.pace = pace;
    this.meters = meters;
  }

  /** Called again after a failed transaction, so all that was on the heap is dropped with it. */
  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    super.init(context);
    var facts = new Facts(context.getStateStore(FACTS), PENDING_BYTES / layout.shards());
    context.<BeforeCommit>getStateStore(BEFORE_COMMIT).run(facts::flush);
    var fresh = new Shard(facts, layout);
    shard = fresh;
    context.schedule(
        Pace.TICK,
        PunctuationType.WALL_CLOCK_TIME,
        now -> {
          pace.get().sweep(fresh.erasure());
          pace.get().tick(context);
        });
  }

  @Override
  public void process(Record<Integer, byte[]> record) {
    pace.get().took(record.timestamp(), context());
    Shard current = Objects.requireNonNull(shard);
    if (record.value().length == Router.REJECTED.length) {
      current.countReject();
      return;
    }
    Routed event = Routed.CODEC.decode(record.value());
    Effect effect = current.apply(event);
    if (event.type() != EventType.ERASE || record.key() == 0) { // Every shard gets an erase.
      meters.count(event.type(), effect);
    }
    if (effect == Effect.NEW) {
      feed(event, record.timestamp());
    }
  }

  private void feed(Routed event, long timestamp) {
    long age = context().currentSystemTimeMs() - event.time();
    for (QueueFeed feed : feeds) {
      if (feed.wants(event.type(), age)) {
        context()
            .forward(new Record<>(feed.name(), EventJson.writeAnySize(event.toEvent()), timestamp));
      }
    }
  }
}
