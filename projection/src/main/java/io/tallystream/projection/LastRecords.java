package io.tallystream.projection;

import io.tallystream.facts.Decoder;
import io.tallystream.facts.Encoder;
import io.tallystream.facts.Fact;
import io.tallystream.facts.store.ScratchStore;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Learns, from one reading of a shard's records, where each fact that has several has its last. A
 * second reading can then skip all others, as compaction would. So a store that is being filled is
 * given each fact once, and nothing that has been erased since.
 *
 * <p>Most facts have one record, and cost a bit in a filter. The others take the heap and, when its
 * share is used up, a temporary folder.
 */
final class LastRecords implements AutoCloseable {
  /** With its key, its offset and its entry in the map. */
  private static final int ENTRY_BYTES = 120;

  private final long mostBytes;
  private final int bits;
  private final BitSet seen = new BitSet();
  private final BitSet seenAgain = new BitSet();
  private final Map<Fact, Long> offsets = new HashMap<>();
  private long bytes;
  private @Nullable ScratchStore spilled;
  private long end;

  /** Takes up to {@code mostBytes} for offsets, and half as much for its filters. */
  LastRecords(long from, long mostBytes) {
    this.mostBytes = mostBytes;
    bits = (int) Math.min(Integer.MAX_VALUE, 2 * mostBytes);
    end = from;
  }

  /** Takes the records in order. */
  void note(byte[] key, long offset) {
    var fact = new Fact(key, null);
    int bit = bitOf(fact);
    if (!seen.get(bit)) {
      seen.set(bit);
      return;
    }
    seenAgain.set(bit);
    bytes += offsets.put(fact, offset) == null ? ENTRY_BYTES + key.length : 0;
    if (bytes > mostBytes) {
      spill();
    }
  }

  /** Says that all records before an offset have been noted. */
  void reach(long offset) {
    end = offset;
  }

  long end() {
    return end;
  }

  /** Whether a later record of the same fact has been noted. */
  boolean isReplaced(Fact fact, long offset) {
    if (!seenAgain.get(bitOf(fact))) {
      return false;
    }
    Long last = offsets.get(fact);
    if (last != null) {
      return last > offset;
    }
    byte[] stored = spilled == null ? null : spilled.get(fact.key());
    return stored != null && new Decoder(stored).number() > offset;
  }

  private int bitOf(Fact fact) {
    return Math.floorMod(fact.hashCode(), bits);
  }

  private void spill() {
    spilled = spilled == null ? new ScratchStore() : spilled;
    spilled.putAll(
        offsets.entrySet().stream()
            .map(
                last ->
                    new Fact(last.getKey().key(), new Encoder().number(last.getValue()).toBytes()))
            .sorted(Fact.BY_KEY)
            .toList());
    offsets.clear();
    bytes = 0;
  }

  @Override
  public void close() {
    if (spilled != null) {
      spilled.close();
    }
  }
}
