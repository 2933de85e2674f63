package io.tallystream.processors.state;

import java.util.Map;
import org.apache.kafka.streams.state.RocksDBConfigSetter;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.Cache;
import org.rocksdb.CompressionType;
import org.rocksdb.IndexType;
import org.rocksdb.LRUCache;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.WriteBufferManager;

/** Bounds the memory of all shards together, and tunes RocksDB for look-ups that mostly miss. */
public final class RocksSettings implements RocksDBConfigSetter {
  /** Under this name, the settings of Kafka Streams bring the number of shards. */
  public static final String SHARDS = "tally.shards";

  private static final long MEMORY_BYTES = 384L << 20;
  private static final long WRITE_BUFFERS_BYTES = 192L << 20;
  private static final long WRITE_BUFFER_BYTES = 16L << 20;

  /** A write buffer takes this at a time. By default, 128 empty ones would exceed their budget. */
  private static final long BLOCK_BYTES = 32L << 10;

  static {
    RocksDB.loadLibrary();
  }

  /** The cache has four parts, each with room for the whole filters that release 1.1 wrote. */
  private static final int CACHE_PART_BITS = 2;

  private static final Cache CACHE = new LRUCache(MEMORY_BYTES, CACHE_PART_BITS, false, 0.5);
  private static final WriteBufferManager WRITE_BUFFERS =
      new WriteBufferManager(WRITE_BUFFERS_BYTES, CACHE);

  @Override
  public void setConfig(String store, Options options, Map<String, Object> settings) {
    // Kafka Streams has given this a Bloom filter already.
    var table = (BlockBasedTableConfig) options.tableFormatConfig();
    table.setBlockCache(CACHE);
    table.setCacheIndexAndFilterBlocks(true);
    table.setCacheIndexAndFilterBlocksWithHighPriority(true);
    // A large file's filter has megabytes. In one piece, each miss of the cache would read it all.
    table.setIndexType(IndexType.kTwoLevelIndexSearch);
    table.setPartitionFilters(true);
    options.setTableFormatConfig(table);
    options.setWriteBufferManager(WRITE_BUFFERS);
    // Its filter is as large while it is empty, so a buffer must not be far above its share.
    int shards = (Integer) settings.getOrDefault(SHARDS, 1);
    options.setWriteBufferSize(Math.min(WRITE_BUFFER_BYTES, 2 * WRITE_BUFFERS_BYTES / shards));
    options.setArenaBlockSize(BLOCK_BYTES);
    options.setBottommostCompressionType(CompressionType.LZ4_COMPRESSION);
    // Most events are about a pair that is new, so every level needs its filter.
    options.setOptimizeFiltersForHits(false);
    options.setMemtablePrefixBloomSizeRatio(0.02);
    options.setMemtableWholeKeyFiltering(true);
  }

  @Override
  public void close(String store, Options options) {
    // The cache and the write buffers are shared, and last as long as the process.
  }
}
