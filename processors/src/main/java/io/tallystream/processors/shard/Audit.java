package io.tallystream.processors.shard;

import static io.tallystream.facts.ScoreFacts.LISTING;
import static io.tallystream.facts.ShardFacts.ALLOWED;
import static io.tallystream.facts.ShardFacts.CUTOFF;
import static io.tallystream.facts.ShardFacts.HORIZON;
import static io.tallystream.facts.ShardFacts.MENDS;
import static io.tallystream.facts.ShardFacts.UPGRADE;
import static io.tallystream.facts.TimeFacts.OFFSETS;

import io.tallystream.core.Layout;
import io.tallystream.facts.FactType;
import io.tallystream.facts.Scope;
import io.tallystream.facts.ShardFacts;
import io.tallystream.facts.store.SortedStore;
import io.tallystream.processors.state.Derived;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.ExportSink;
import io.tallystream.processors.state.Routed;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/**
 * Works on a copy of one shard's facts as they were after some transaction: recounts all that is
 * derived from the facts beneath it, and turns those back into events.
 */
public final class Audit {
  private static final Shard.Limits LIMITS = Shard.Limits.oneOf(() -> 2);

  /**
   * Something that is wrong in the facts.
   *
   * @param mend the parcel that corrects it, if the parcels of all findings before it have gone too
   */
  @SuppressWarnings("ArrayRecordComponent") // Never compared.
  public record Finding(String type, String key, String found, String expected, byte[] mend) {}

  private final SortedStore copy;
  private final SortedStore scratch;
  private final Layout layout;
  private final Shard shard;
  private long serial;

  /** It changes the copy, by finishing its sweeps, and fills {@code scratch}, which is empty. */
  public Audit(SortedStore copy, SortedStore scratch, Layout layout) {
    this.copy = copy;
    this.scratch = scratch;
    this.layout = layout;
    shard = new Shard(copy, layout, LIMITS);
    serial = shard.state.facts.get(MENDS, ShardFacts.ONLY, 0L);
    finishSweeps(shard);
  }

  /** The time before which a scope is forgotten, or 0. */
  public long horizon(Scope scope) {
    return shard.state.horizons.of(scope);
  }

  /** Tells all that is wrong, always in the same order. */
  public void verify(Consumer<Finding> findings) {
    shard.state.facts.forEach(CUTOFF, (user, cutoff) -> resweep("erased user", user, findings));
    shard.state.facts.forEach(ALLOWED, (user, allowed) -> resweep("banned user", user, findings));
    recount();
    for (Derived<?, ?> derived : shard.state.derived().values()) {
      // Listings from before the upgrade stay until they are removed, and later scores overrule
      // them.
      if (derived.type() != LISTING || !shard.state.upgraded.yet()) {
        compare(derived, findings);
      }
    }
  }

  /** Gives events that lead to the same answers. */
  public void export(ExportSink out) {
    recount().families.export(out);
  }

  /** Gives the copy a parcel, and tells what each event in it did. */
  public void take(byte[] parcel, long appendTime, BiConsumer<Routed, Effect> outcome) {
    shard.take(parcel, appendTime, outcome);
  }

  private void resweep(String type, String user, Consumer<Finding> findings) {
    long before = shard.state.facts.changes();
    shard.eraseAgain(user);
    finishSweeps(shard);
    if (shard.state.facts.changes() > before) {
      findings.accept(
          new Finding(type, user, "still in the facts", "gone", Parcels.eraseAgain(user)));
    }
  }

  private static void finishSweeps(Shard shard) {
    while (shard.isSweeping()) {
      shard.step();
    }
  }

  private Shard recount() {
    shard.flush();
    for (FactType<?, ?> type : List.of(HORIZON, UPGRADE, OFFSETS)) {
      scratch.putAll(copy.withPrefix(type.prefix().toBytes()).toList());
    }
    var recount = new Shard(scratch, layout, LIMITS);
    recount.families.recount(shard.state.facts);
    finishSweeps(recount);
    recount.flush();
    return recount;
  }

  /** The copy takes each mend, so that what follows from one is not mended a second time. */
  private void compare(Derived<?, ?> derived, Consumer<Finding> findings) {
    FactType<?, ?> type = derived.type();
    shard.flush();
    copy.forEachPair(
        scratch,
        type.prefix().toBytes(),
        (found, expected) -> {
          if (!Arrays.equals(found.value(), expected.value())
              && !derived.describe(found).equals(derived.describe(expected))) {
            findings.accept(
                new Finding(
                    type.toString(),
                    type.key(found).toString(),
                    derived.describe(found),
                    derived.describe(expected),
                    Parcels.mend(serial++, found, expected)));
            derived.mend(found, expected);
          }
        });
  }
}
