package io.tallystream.projection;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What one store's batches may take on the heap, shared among the shards that hold any facts. */
final class HeapBudget {
  private final long bytes;
  private final Set<Integer> busy = ConcurrentHashMap.newKeySet();

  HeapBudget(long bytes) {
    this.bytes = bytes;
  }

  static HeapBudget ofThisJvm() {
    return new HeapBudget(Runtime.getRuntime().maxMemory() / 16);
  }

  /** Counts the shard as busy, and gives what it may take now. */
  long shareOf(int shard) {
    busy.add(shard);
    return bytes / busy.size();
  }

  /** What each shard may take if all want it at once. */
  long evenShare(int shards) {
    return bytes / shards;
  }

  void release(int shard) {
    busy.remove(shard);
  }
}
