package io.tallystream.processors;

import static java.util.Objects.requireNonNull;

import io.tallystream.core.EventJson;
import io.tallystream.core.Layout;
import io.tallystream.core.Rule;
import io.tallystream.core.Times;
import io.tallystream.processors.shard.Parcels;
import io.tallystream.processors.shard.Shard;
import io.tallystream.processors.state.BeforeCommit;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Routed;
import io.tallystream.processors.state.Upgraded;
import io.tallystream.topics.StoredFormat;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.kafka.streams.processor.Cancellable;
import org.apache.kafka.streams.processor.PunctuationType;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.ProcessorContext;
import org.apache.kafka.streams.processor.api.Record;
import org.jspecify.annotations.Nullable;

/** Runs one {@link Shard} as a stream task. It forwards jobs, keyed by queue, and rejects. */
final class Decider extends ContextualProcessor<Integer, byte[], String, byte[]> {
  static final String FACTS = "facts";
  static final String BEFORE_COMMIT = "before-commit";

  private final Layout layout;
  private final StoredFormat format;

  private final Shard.Limits limits;

  /** Those of this process, which share its heap. */
  private final Set<Decider> running;

  private final List<QueueFeed> feeds;
  private final Supplier<Pace> pace;
  private final EventMeters meters;
  private @Nullable Shard shard;
  private @Nullable BeforeCommit beforeCommit;
  private @Nullable Cancellable ticks;

  Decider(
      Layout layout,
      StoredFormat format,
      Shard.Limits limits,
      Set<Decider> running,
      List<QueueFeed> feeds,
      Supplier<Pace> pace,
      EventMeters meters) {
    this.layout = layout;
    this.format = format;
    this.limits = limits;
    this.running = running;
    this.feeds = feeds;
    this.pace = pace;
    this.meters = meters;
  }

  /**
   * Called again after a failed transaction, and all that was on the heap must go with it. Kafka
   * Streams keeps a task's punctuators then, and an old one would sweep with stale totals.
   */
  @Override
  public void init(ProcessorContext<String, byte[]> context) {
    super.init(context);
    stopTicks();
    running.add(this);

    var fresh = new Shard(new StreamStore(context.getStateStore(FACTS)), layout, limits);
    shard = fresh;
    beforeCommit = context.<BeforeCommit>getStateStore(BEFORE_COMMIT);
    beforeCommit.run(
        () -> {
          fresh.flush();
          tickIfNeeded(fresh);
        },
        pace.get().due);
    tickIfNeeded(fresh);
  }

  @Override
  public void process(Record<Integer, byte[]> record) {
    pace.get().took(context());
    requireNonNull(beforeCommit).markDue();
    if (Parcels.isReset(record.value())) {
      requireNonNull(shard).clear();
      init(context());
      return;
    }
    upgrades(requireNonNull(shard));
    requireNonNull(shard)
        .take(record.value(), record.timestamp(), (event, effect) -> report(record, event, effect));
    tickIfNeeded(requireNonNull(shard));
  }

  @Override
  public void close() {
    running.remove(this);
    pace.get().closed(context());
  }

  /**
   * A shard has a punctuator only while it needs one. After any punctuation, Kafka Streams handles
   * fewer records for each walk over all of its tasks, and with many shards those walks cost most.
   */
  private void tickIfNeeded(Shard own) {
    if (!own.isSweeping() && own.isUpgraded()) {
      stopTicks();
    } else if (ticks == null) {
      ticks = context().schedule(Pace.TICK, PunctuationType.WALL_CLOCK_TIME, now -> tick(own));
    }
  }

  private void tick(Shard own) {
    if (upgrades(own)) {
      pace.get().wrote(context());
    }
    pace.get().sweep(own, context());
    pace.get().tick();
    tickIfNeeded(own);
  }

  private void stopTicks() {
    if (ticks != null) {
      ticks.cancel();
      ticks = null;
    }
  }

  private boolean upgrades(Shard own) {
    return format.known() >= Upgraded.FORMAT && own.upgrade();
  }

  private void report(Record<Integer, byte[]> record, Routed event, Effect effect) {
    if (event.type().rule().has(Rule.Trait.EVERY_SHARD) && record.key() != 0) {
      return;
    }
    switch (effect) {
      case TOO_OLD ->
          reject(
              event,
              record.timestamp(),
              "time %s is before the horizon of view-tokens, so a copy could not be told from a new %s"
                  .formatted(
                      Times.format(Instant.ofEpochMilli(event.time())), event.type().label()));
      case NO_BATCH ->
          reject(
              event,
              record.timestamp(),
              "its batch has not been opened; `tally replay --batch` does that");
      default -> meters.count(event.type(), effect);
    }
    if (effect == Effect.NEW) {
      feed(event, record.timestamp());
    }
  }

  private void feed(Routed event, long timestamp) {
    for (QueueFeed feed : feeds) {
      if (!feed.types().contains(event.type())) {
        continue;
      }
      if (timestamp - event.time() < feed.maxAge().toMillis()) {
        context()
            .forward(new Record<>(feed.name(), EventJson.writeAnySize(event.toEvent()), timestamp));
      } else {
        meters.countTooOld(feed);
      }
    }
  }

  private void reject(Routed event, long timestamp, String reason) {
    requireNonNull(shard).countReject();
    byte[] json = EventJson.writeAnySize(event.toEvent());
    context().forward(RejectRecords.of(reason, json, timestamp, context()));
    meters.countReject();
  }
}
