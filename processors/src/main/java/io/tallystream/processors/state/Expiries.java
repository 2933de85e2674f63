package io.tallystream.processors.state;

import static io.tallystream.facts.BatchFacts.WAITING_HORIZON;
import static io.tallystream.facts.TimeFacts.DUE;

import io.tallystream.facts.FactType;
import io.tallystream.facts.Scope;
import io.tallystream.facts.TimeFacts.Due;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Moves horizons. The first move of a scope visits all of its facts, and indexes by day what a
 * later one may take. From then on a day's expiry costs a day's data, and a scope that nobody
 * forgets costs nothing. Before the upgrade there is no index, so every move visits all.
 */
public final class Expiries {
  private static final String BY_INDEX = "due-";

  private final ShardState shard;

  /** By tag, the scopes that a type is in. */
  private final Map<Integer, List<Scope>> scopes = new HashMap<>();

  Expiries(ShardState shard) {
    this.shard = shard;
  }

  /**
   * Has facts of a type visited once a scope's horizon has passed any of their days.
   *
   * @param days those of all that some scope has yet to take from a fact. Of a type that is in
   *     several scopes, each must give the same.
   */
  public <K, V> void on(
      Scope scope,
      FactType<K, V> type,
      BiFunction<K, V, List<LocalDate>> days,
      Consumer<K> expire) {
    List<Scope> own = scopes.computeIfAbsent(type.tag(), any -> new ArrayList<>());
    own.add(scope);
    Facts.Watcher<K, V> index =
        (key, before, after) -> {
          if (isIndexed(own)) {
            List<LocalDate> was = before == null ? List.of() : days.apply(key, before);
            List<LocalDate> now = after == null ? List.of() : days.apply(key, after);
            putOthers(type, key, was, now, null);
            putOthers(type, key, now, was, true);
          }
        };
    Consumer<K> enter = key -> index.changed(key, null, shard.facts.get(type, key));
    shard.sweeps.on(scope.label(), type, expire.andThen(enter));
    shard.sweeps.on(
        BY_INDEX + scope.label(),
        type.tag(),
        sweep ->
            new KeyRange(
                DUE,
                firstKey(type, shard.calendar.dayOf(sweep.closedBefore())),
                firstKey(type, shard.calendar.dayOf(sweep.until() - 1).plusDays(1))),
        due -> expire.accept(type.key(DUE.key(due).fact())));
    if (own.size() == 1) {
      shard.facts.watch(type, index);
      shard.sweeps.on(Upgraded.FILL, type, enter);
    }
  }

  /** Moves a horizon, if that is forward. While a batch is open, only the hours move at once. */
  public void forget(Scope scope, long before) {
    if (scope == Scope.HOURS || !shard.batches.isOpen()) {
      move(scope, before);
    } else if (before > shard.facts.get(WAITING_HORIZON, scope.label(), 0L)) {
      shard.facts.put(WAITING_HORIZON, scope.label(), before);
    }
  }

  /** Moves the horizons that have waited for a batch, unless one is still open. */
  public void catchUp() {
    shard.facts.forEach(
        WAITING_HORIZON,
        (label, before) -> {
          shard.facts.put(WAITING_HORIZON, label, null);
          forget(Scope.of(label), before);
        });
  }

  private void move(Scope scope, long before) {
    long from = shard.horizons.of(scope);
    if (shard.horizons.move(scope, before)) {
      boolean indexed = from > 0 && shard.upgraded.yet() && scope != Scope.HOURS;
      shard.sweeps.begin((indexed ? BY_INDEX : "") + scope.label(), "", before, from);
    }
  }

  private boolean isIndexed(List<Scope> ofType) {
    boolean forgetting = false;
    for (Scope scope : ofType) {
      forgetting |= shard.horizons.of(scope) > 0;
    }
    return forgetting && shard.upgraded.yet();
  }

  private <K> void putOthers(
      FactType<K, ?> type,
      K key,
      List<LocalDate> days,
      List<LocalDate> but,
      @Nullable Boolean value) {
    for (LocalDate day : days) {
      if (!but.contains(day)) {
        shard.facts.put(DUE, new Due(day, type.fact(key, null)), value);
      }
    }
  }

  private static byte[] firstKey(FactType<?, ?> type, LocalDate day) {
    return DUE.prefix().number(type.tag()).day(day).toBytes();
  }
}
