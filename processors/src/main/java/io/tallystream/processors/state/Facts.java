package io.tallystream.processors.state;

import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactKey;
import io.tallystream.core.facts.FactType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.KeyValue;
import org.apache.kafka.streams.state.KeyValueIterator;
import org.apache.kafka.streams.state.KeyValueStore;
import org.jspecify.annotations.Nullable;

/**
 * The facts of one shard. Changes wait in a hash map until {@link #flush}, which {@link
 * BeforeCommit} calls inside every transaction, so a fact that changes often costs one record per
 * commit. Totals, which most events change, also stay on the heap from one commit to the next.
 */
public final class Facts {
  private static final byte[] DELETED = {};
  private static final long ENTRY_OVERHEAD_BYTES = 100;

  private static final Set<FactType> TOTALS =
      EnumSet.of(
          FactType.ITEM_TOTALS,
          FactType.ITEM_DAY,
          FactType.DAY_TOTALS,
          FactType.CHANNEL_TOTALS,
          FactType.MEMBER_COUNT);

  private final KeyValueStore<Bytes, byte[]> store;
  private final long maxPendingBytes;
  private final Map<Bytes, byte[]> pending = new HashMap<>();
  private long pendingBytes;
  private final Map<Bytes, byte[]> flushedTotals = new LinkedHashMap<>(16, 0.75f, true);
  private long flushedBytes;

  public Facts(KeyValueStore<Bytes, byte[]> store, long maxPendingBytes) {
    this.store = store;
    this.maxPendingBytes = maxPendingBytes;
  }

  public <V> @Nullable V get(FactKey<V> key) {
    Bytes encoded = Bytes.wrap(key.encode());
    byte[] value = pending.get(encoded);
    if (value == null) {
      value = isTotal(encoded) ? flushedTotals.get(encoded) : null;
    }
    if (value == null) {
      value = store.get(encoded);
    }
    return value == null || value == DELETED ? null : key.codec().decode(value);
  }

  public <V> V get(FactKey<V> key, V absent) {
    return Objects.requireNonNullElse(get(key), absent);
  }

  public <V> void put(FactKey<V> key, V value) {
    change(key, key.codec().encode(value));
  }

  /** Puts the value, unless it is the one that absence stands for. */
  public <V> void put(FactKey<V> key, V value, V absent) {
    change(key, value.equals(absent) ? DELETED : key.codec().encode(value));
  }

  public void delete(FactKey<?> key) {
    change(key, DELETED);
  }

  /** The first {@code limit} facts whose keys have the prefix and are not before {@code from}. */
  public List<Fact> scan(byte[] prefix, byte[] from, int limit) {
    flush();
    byte[] start = Arrays.compareUnsigned(from, prefix) > 0 ? from : prefix;
    Bytes end = Bytes.wrap(successor(prefix));
    List<Fact> found = new ArrayList<>();
    if (Arrays.compareUnsigned(start, end.get()) >= 0) {
      return found;
    }
    try (KeyValueIterator<Bytes, byte[]> range = store.range(Bytes.wrap(start), end)) {
      while (found.size() < limit && range.hasNext()) {
        KeyValue<Bytes, byte[]> next = range.next();
        if (!next.key.equals(end)) {
          found.add(new Fact(next.key.get(), next.value));
        }
      }
    }
    return found;
  }

  /** Every fact whose key has the prefix. */
  public List<Fact> scan(byte[] prefix) {
    return scan(prefix, prefix, Integer.MAX_VALUE);
  }

  /** Writes in key order, which RocksDB takes faster and which keeps a user's facts together. */
  public void flush() {
    if (pending.isEmpty()) {
      return;
    }
    List<KeyValue<Bytes, byte[]>> changes = new ArrayList<>(pending.size());
    pending.forEach(
        (key, value) -> {
          changes.add(KeyValue.pair(key, value == DELETED ? null : value));
          if (isTotal(key)) {
            flushedBytes += put(flushedTotals, key, value);
          }
        });
    changes.sort((a, b) -> Arrays.compareUnsigned(a.key.get(), b.key.get()));
    pending.clear();
    pendingBytes = 0;
    store.putAll(changes);
    for (var oldest = flushedTotals.entrySet().iterator();
        flushedBytes > maxPendingBytes / 2;
        oldest.remove()) {
      var total = oldest.next();
      flushedBytes -= total.getKey().get().length + total.getValue().length + ENTRY_OVERHEAD_BYTES;
    }
  }

  private void change(FactKey<?> key, byte[] value) {
    pendingBytes += put(pending, Bytes.wrap(key.encode()), value);
    if (pendingBytes > maxPendingBytes) {
      flush();
    }
  }

  /** Says by how many bytes the map has grown. */
  private static long put(Map<Bytes, byte[]> map, Bytes key, byte[] value) {
    byte[] older = map.put(key, value);
    return value.length + (older == null ? key.get().length + ENTRY_OVERHEAD_BYTES : -older.length);
  }

  private static boolean isTotal(Bytes key) {
    return TOTALS.contains(FactType.of(key.get()));
  }

  /** The least key after all that have the prefix. A tag is never 0xFF, so there is one. */
  private static byte[] successor(byte[] prefix) {
    int length = prefix.length;
    while (prefix[length - 1] == (byte) 0xFF) {
      length--;
    }
    byte[] next = Arrays.copyOf(prefix, length);
    next[length - 1]++;
    return next;
  }
}
