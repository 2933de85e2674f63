package io.tallystream.processors.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.BlockBasedTableConfig;
import org.rocksdb.BloomFilter;
import org.rocksdb.EnvOptions;
import org.rocksdb.IngestExternalFileOptions;
import org.rocksdb.Options;
import org.rocksdb.PerfLevel;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.SstFileWriter;

class RocksSettingsTest {
  /** As many as a file of likes has. */
  private static final int KEYS = 6_000_000;

  @Test
  void aLookUpInAFullFileReadsLittle(@TempDir Path folder) throws RocksDBException {
    var settings = new RocksSettings();
    String file = folder.resolve("likes.sst").toString();
    try (var options = new Options().setCreateIfMissing(true);
        var environment = new EnvOptions();
        var ingesting = new IngestExternalFileOptions()) {
      options.setTableFormatConfig(new BlockBasedTableConfig().setFilterPolicy(new BloomFilter()));
      settings.setConfig("facts", options, Map.of());
      try (var writer = new SstFileWriter(environment, options)) {
        writer.open(file);
        for (int i = 0; i < KEYS; i++) {
          writer.put(key(2 * i), new byte[0]);
        }
        writer.finish();
      }
      try (var db = RocksDB.open(options, folder.resolve("db").toString())) {
        db.ingestExternalFile(List.of(file), ingesting);
        db.setPerfLevel(PerfLevel.ENABLE_COUNT);
        db.getPerfContext().reset();
        for (int i = 0; i < 100; i++) {
          assertThat(db.get(key(2 * i * (KEYS / 100) + 1))).isNull();
        }
        assertThat(db.getPerfContext().getBlockReadByte() / 100).isLessThan(20_000);
        db.setPerfLevel(PerfLevel.DISABLE);
      }
    }
  }

  private static byte[] key(int number) {
    return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
  }
}
