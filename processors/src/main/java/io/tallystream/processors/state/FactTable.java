package io.tallystream.processors.state;

import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.facts.store.SortedStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The facts of one type that are on the heap: those that have changed since the last flush and, if
 * the type is hot, all that have been used. They stay decoded, so a busy count is encoded once for
 * each commit and not for each event.
 */
final class FactTable<K, V> {
  /** About what a slot, its key and a small decoded value take besides their bytes. */
  private static final int SLOT_BYTES = 280;

  /** Decoded texts and numbers take a few times their encoding. */
  private static final int EXPANSION = 3;

  private final class Slot {
    final Fact key;
    @Nullable V value;

    /** The value's encoding, if it is known. */
    byte @Nullable [] encoded;

    /** Whether the value has been read or put. */
    boolean known;

    boolean changed;

    /** 0 while it is not in the map. */
    int weight;

    Slot(Fact key) {
      this.key = key;
    }
  }

  final boolean hot;
  Facts.@Nullable Watcher<K, V> watcher;

  private final FactType<K, V> type;
  private final SortedStore store;
  private final Map<Fact, Slot> slots = new HashMap<>();
  private final List<Slot> changed = new ArrayList<>();
  private long bytes;

  /** Most shards have no fact of most types, and then need no look-up. */
  private boolean empty;

  /** The fact that was used last, since a decision often comes back with the same key. */
  private @Nullable K lastKey;

  private @Nullable Slot last;

  FactTable(FactType<K, V> type, SortedStore store) {
    this.type = type;
    this.store = store;
    hot = type.has(FactType.Trait.HOT);
    byte[] prefix = type.prefix().toBytes();
    empty = store.scan(prefix, SortedStore.beyond(prefix), 1).isEmpty();
  }

  boolean isEmpty() {
    return empty;
  }

  /** About what it takes on the heap. */
  long bytes() {
    return bytes;
  }

  @Nullable V get(K key) {
    if (empty) {
      return null;
    }
    Slot slot = slot(key);
    if (!slot.known) {
      slot.known = true;
      slot.encoded = store.get(slot.key.key());
      slot.value = slot.encoded == null ? null : type.decodeValue(slot.encoded);
      if (hot) {
        hold(slot);
      }
    }
    return slot.value;
  }

  void put(K key, @Nullable V value) {
    Slot slot = slot(key);
    slot.known = true;
    slot.value = value;
    slot.encoded = hot || value == null ? null : type.encodeValue(value);
    if (!slot.changed) {
      slot.changed = true;
      changed.add(slot);
    }
    if (!hot || slot.weight == 0) {
      hold(slot);
    }
    empty = false;
  }

  /** Writes the changes in key order, which RocksDB takes faster. */
  void flush() {
    if (changed.isEmpty()) {
      return;
    }
    List<Fact> sorted = new ArrayList<>(changed.size());
    for (Slot slot : changed) {
      if (hot && slot.value != null) {
        slot.encoded = type.encodeValue(slot.value);
        hold(slot);
      }
      sorted.add(new Fact(slot.key.key(), slot.encoded));
      slot.changed = false;
    }
    changed.clear();
    sorted.sort(Fact.BY_KEY);
    store.putAll(sorted);
    if (!hot) {
      clear();
    }
  }

  /** Frees the heap. It must have been flushed. */
  void clear() {
    slots.clear();
    bytes = 0;
    lastKey = null;
    last = null;
  }

  /** The key's slot, which is a new one if the heap has none. */
  @SuppressWarnings("ReferenceEquality") // Only a short cut, and equals would cost more.
  private Slot slot(K key) {
    if (last == null || key != lastKey) {
      Fact encoded = type.fact(key, null);
      Slot held = last != null && last.key.equals(encoded) ? last : slots.get(encoded);
      last = held == null ? new Slot(encoded) : held;
      lastKey = key;
    }
    return last;
  }

  /** Keeps a slot in the map, and counts its size anew. */
  private void hold(Slot slot) {
    if (slot.weight == 0) {
      slots.put(slot.key, slot);
    }
    bytes -= slot.weight;
    slot.weight =
        SLOT_BYTES + slot.key.size() + EXPANSION * (slot.encoded == null ? 0 : slot.encoded.length);
    bytes += slot.weight;
  }
}
