package io.tallystream.processors.state;

import static io.tallystream.facts.ShardFacts.SWEEP;
import static io.tallystream.facts.ShardFacts.UPKEEP;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallystream.facts.Encoder;
import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.facts.store.SortedStore;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The facts of one shard. Changes wait on the heap until {@link #flush}, which comes inside every
 * transaction, so a fact that changes often costs one record per commit. Hot facts also stay on the
 * heap from one commit to the next, which is why an instance must not outlive a failed transaction.
 */
public final class Facts {
  /** Facts that are not hot seldom merge, and cost less if they go while in the CPU's cache. */
  private static final int COLD_SHARE = 32;

  /** Hears of a change. Null stands for no fact. */
  public interface Watcher<K, V> {
    void changed(K key, @Nullable V before, @Nullable V after);
  }

  private final SortedStore store;
  private final LongSupplier mostBytes;
  private final @Nullable FactTable<?, ?>[] tables = new FactTable<?, ?>[FactType.TAGS];
  private long bytes;
  private long changes;
  private boolean holding;

  /** Keeps no more on the heap than {@code mostBytes} says at the time. */
  public Facts(SortedStore store, LongSupplier mostBytes) {
    this.store = store;
    this.mostBytes = mostBytes;
  }

  public <K, V> @Nullable V get(FactType<K, V> type, K key) {
    FactTable<K, V> table = table(type);
    long before = table.bytes();
    V value = table.get(key);
    grown(table, before);
    return value;
  }

  public <K, V> V get(FactType<K, V> type, K key, V absent) {
    return requireNonNullElse(get(type, key), absent);
  }

  /** Gives a fact its value or, with null, removes it. */
  public <K, V> void put(FactType<K, V> type, K key, @Nullable V value) {
    FactTable<K, V> table = table(type);
    if (table.watcher != null) {
      table.watcher.changed(key, get(type, key), value);
    }
    long before = table.bytes();
    table.put(key, value);
    changes += type == SWEEP || type == UPKEEP ? 0 : 1;
    grown(table, before);
  }

  /** Puts the value, unless it is the one that absence stands for. */
  public <K, V> void put(FactType<K, V> type, K key, V value, V absent) {
    put(type, key, value.equals(absent) ? null : value);
  }

  /** Makes several changes without writing out any value that lies between them. */
  public void together(Runnable work) {
    freeIfFull();
    holding = true;
    work.run();
    holding = false;
  }

  /** Tells one watcher of every change to a type. */
  public <K, V> void watch(FactType<K, V> type, Watcher<K, V> watcher) {
    table(type).watcher = watcher;
  }

  /** Changes a count, which is absent while it is 0. */
  public <K> void add(FactType<K, Long> type, K key, long by) {
    put(type, key, get(type, key, 0L) + by, 0L);
  }

  /** How often a fact has been put so far, leaving out the sweeps' own bookkeeping. */
  public long changes() {
    return changes;
  }

  /** The first {@code limit} facts of a range. */
  public List<Fact> scan(KeyRange range, int limit) {
    FactTable<?, ?> table = table(range.type());
    if (table.isEmpty() || Arrays.compareUnsigned(range.from(), range.before()) >= 0) {
      return List.of();
    }
    flush(table);
    return store.scan(range.from(), range.before(), limit);
  }

  /** Every fact of a type whose key has the prefix. */
  public <K, V> Stream<Map.Entry<K, V>> all(FactType<K, V> type, Encoder prefix) {
    flush(table(type));
    return store
        .withPrefix(prefix.toBytes())
        .map(fact -> Map.entry(type.key(fact), requireNonNull(type.value(fact))));
  }

  public <K, V> void forEach(FactType<K, V> type, BiConsumer<K, V> visitor) {
    all(type, type.prefix()).forEach(fact -> visitor.accept(fact.getKey(), fact.getValue()));
  }

  /** Writes all changes, in the order of their keys. */
  public void flush() {
    for (FactTable<?, ?> table : tables) {
      if (table != null) {
        flush(table);
      }
    }
  }

  public void flush(FactType<?, ?> type) {
    flush(table(type));
  }

  private void flush(FactTable<?, ?> table) {
    bytes -= table.bytes();
    table.flush();
    bytes += table.bytes();
  }

  private void grown(FactTable<?, ?> table, long before) {
    bytes += table.bytes() - before;
    if (table.bytes() > before && !holding) {
      if (!table.hot && table.bytes() > mostBytes.getAsLong() / COLD_SHARE) {
        flush(table);
      }
      freeIfFull();
    }
  }

  /** What is still busy is read again once, which costs less than keeping an order of use. */
  private void freeIfFull() {
    if (bytes > mostBytes.getAsLong()) {
      flush();
      Arrays.stream(tables).filter(Objects::nonNull).forEach(FactTable::clear);
      bytes = 0;
    }
  }

  @SuppressWarnings("unchecked") // A tag has one type.
  private <K, V> FactTable<K, V> table(FactType<K, V> type) {
    FactTable<?, ?> table = tables[type.tag()];
    if (table == null) {
      table = new FactTable<>(type, store);
      tables[type.tag()] = table;
    }
    return (FactTable<K, V>) table;
  }
}
