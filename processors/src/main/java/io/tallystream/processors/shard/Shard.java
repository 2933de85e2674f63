package io.tallystream.processors.shard;

import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static io.tallystream.facts.ShardFacts.MENDS;
import static io.tallystream.facts.ShardFacts.UPKEEP;
import static io.tallystream.facts.Span.HOUR_MILLIS;

import io.tallystream.core.Layout;
import io.tallystream.core.TallyException;
import io.tallystream.core.Times;
import io.tallystream.facts.BatchFacts.Stage;
import io.tallystream.facts.Decoder;
import io.tallystream.facts.Fact;
import io.tallystream.facts.ItemFacts;
import io.tallystream.facts.Scope;
import io.tallystream.facts.ShardFacts;
import io.tallystream.facts.ShardFacts.Sweep;
import io.tallystream.facts.ShardFacts.Upkeep;
import io.tallystream.facts.store.SortedStore;
import io.tallystream.processors.state.Derived;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Horizons;
import io.tallystream.processors.state.KeyRange;
import io.tallystream.processors.state.Routed;
import io.tallystream.processors.state.ShardState;
import io.tallystream.processors.state.SourceType;
import io.tallystream.processors.state.Sweeps;
import io.tallystream.processors.state.Upgraded;
import java.time.Duration;
import java.util.function.BiConsumer;
import java.util.function.IntSupplier;
import java.util.function.LongSupplier;

/** Takes one shard's parcels. What it does follows from its facts and its parcels alone. */
public final class Shard {
  /** How long hourly counts are kept. */
  public static final Duration HOURS_KEPT = Duration.ofDays(3);

  /**
   * How much it does at a time.
   *
   * @param heapBytes how much of the heap its facts may take at the moment
   */
  public record Limits(LongSupplier heapBytes, int factsPerStep) {
    /** An equal share of an eighth of the heap, among as many shards as there are at the time. */
    public static Limits oneOf(IntSupplier shards) {
      long all = Runtime.getRuntime().maxMemory() / 8;
      return new Limits(() -> all / Math.max(1, shards.getAsInt()), 250);
    }
  }

  final ShardState state;
  final Families families;
  private final SortedStore store;
  private final Facts facts;
  private final Horizons horizons;
  private final Sweeps sweeps;

  public Shard(SortedStore store, Layout layout, Limits limits) {
    this.store = store;
    facts = new Facts(store, limits.heapBytes());
    state = new ShardState(facts, layout, limits.factsPerStep());
    horizons = state.horizons;
    sweeps = state.sweeps;
    families = new Families(state);
  }

  /** Takes a record of the routed topic, and tells what each event in it did. */
  public void take(byte[] parcel, long appendTime, BiConsumer<Routed, Effect> outcome) {
    var in = new Decoder(parcel);
    int kind = (int) in.number();
    sweeps.at(appendTime);
    if (kind > Parcels.EVENT && horizons.of(Scope.HOURS) == 0) {
      beginHours(appendTime);
    }
    switch (kind) {
      case Parcels.REJECT -> countReject();
      case Parcels.EVENT, Parcels.EVENTS -> decideAll("", in, outcome);
      case Parcels.BATCH_EVENTS -> decideAll(in.text(), in, outcome);
      case Parcels.BATCH_ORDER -> {
        upgrade();
        state.batches.order(in.text(), Stage.of(in.text()));
        state.expiries.catchUp();
      }
      case Parcels.FORGET -> state.expiries.forget(Scope.of(in.text()), in.number());
      case Parcels.MEND -> mend(in.number(), in.bytes(), in.bytes(), in.bytes());
      case Parcels.ERASE_AGAIN -> eraseAgain(in.text());
      default ->
          throw new TallyException(
              "a routed record is of kind " + kind + ", which needs a newer Tallystream");
    }
    sweeps.startIfMany();
  }

  /**
   * Switches on what the latest format added, as any event of that format also does. Says whether
   * it was off.
   */
  public boolean upgrade() {
    return state.upgraded.begin();
  }

  public boolean isUpgraded() {
    return state.upgraded.yet();
  }

  public boolean isSweeping() {
    return sweeps.isSweeping();
  }

  /** Takes one sweep a step further. */
  public void step() {
    sweeps.step();
    families.afterStep();
  }

  /** Writes all that waits on the heap. It must come last in every transaction. */
  public void flush() {
    sweeps.start();
    families.beforeCommit();
    facts.flush();
  }

  /**
   * Removes every fact, after which this instance is of no more use. Descriptions go first and in
   * the usual way, since a score's tombstone does not say in which tags' and owner's tops it was.
   */
  public void clear() {
    finishSweeps();
    state.ledger.sources().stream()
        .filter(it -> it.type().equals(ItemFacts.ABOUT))
        .forEach(this::retract);
    finishSweeps();
    store.putAll(store.withPrefix(new byte[0]).map(fact -> new Fact(fact.key(), null)).toList());
  }

  private <K, V> void retract(SourceType<K, V> source) {
    facts.forEach(source.type(), (key, value) -> source.writer().write(key, value, null));
  }

  private void finishSweeps() {
    while (isSweeping()) {
      step();
    }
    flush();
  }

  private void decideAll(String batch, Decoder events, BiConsumer<Routed, Effect> outcome) {
    while (events.hasMore()) {
      Routed event = Routed.read(events);
      if (event.type().rule().format() >= Upgraded.FORMAT) {
        upgrade();
      }
      outcome.accept(event, batch.isEmpty() ? state.decide(event) : decide(batch, event));
    }
  }

  /** No event of a batch makes a job. */
  private Effect decide(String batch, Routed event) {
    Stage stage = state.batches.stage(batch);
    if (stage == null) {
      return Effect.NO_BATCH;
    }
    Effect effect =
        switch (stage) {
          case OPEN -> state.ledger.inBatch(() -> state.decide(event));
          case CONFIRMED -> state.decide(event);
          case UNDONE -> Effect.NONE;
        };
    return effect == Effect.NEW ? Effect.CHANGED : effect;
  }

  public void countReject() {
    Upkeep was = facts.get(UPKEEP, ShardFacts.ONLY, Upkeep.ZERO);
    facts.put(UPKEEP, ShardFacts.ONLY, was.withOneMoreReject());
  }

  void eraseAgain(String user) {
    sweeps.begin(Sweep.ERASE, user, state.ledger.cutoff(user));
  }

  /**
   * Format 1 counted no hours. A shard that has counted anything can vouch only for hours that no
   * event so far can lie in, and none was more than minutes ahead of Kafka's clock.
   */
  private void beginHours(long now) {
    boolean fresh = facts.scan(KeyRange.about(ITEM_TOTALS, ""), 1).isEmpty();
    long within = now + (fresh ? -HOURS_KEPT.toMillis() : Times.MAX_AHEAD.toMillis() + HOUR_MILLIS);
    horizons.move(Scope.HOURS, within - within % HOUR_MILLIS);
  }

  private void mend(long serial, byte[] key, byte[] found, byte[] expected) {
    if (serial == facts.get(MENDS, ShardFacts.ONLY, 0L)) {
      facts.add(MENDS, ShardFacts.ONLY, 1);
      var wrong = new Fact(key, found.length == 0 ? null : found);
      var right = new Fact(key, expected.length == 0 ? null : expected);
      Derived<?, ?> derived = state.derived().get(wrong.tag());
      if (derived != null) {
        derived.mend(wrong, right);
      }
    }
  }
}
