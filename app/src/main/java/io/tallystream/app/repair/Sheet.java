package io.tallystream.app.repair;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.TallyException;
import io.tallystream.core.facts.Encoder;
import io.tallystream.local.Folder;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.rocksdb.Options;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;
import org.rocksdb.RocksIterator;
import org.rocksdb.WriteOptions;

/**
 * Cells and their values, sorted, in a temporary RocksDB: memory does not grow with their number.
 */
final class Sheet implements AutoCloseable {
  static {
    RocksDB.loadLibrary();
  }

  private final Folder folder = Folder.temporary("tally-verify-");
  private final Options options =
      new Options().setCreateIfMissing(true).setWriteBufferSize(16 << 20);
  private final WriteOptions unlogged = new WriteOptions().setDisableWAL(true);
  private final RocksDB db;

  Sheet() {
    try {
      db = RocksDB.open(options.setAvoidFlushDuringShutdown(true), folder.path().toString());
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** Gives a cell its value or, with null, removes it. */
  void set(Cell cell, @Nullable String value) {
    try {
      if (value == null) {
        db.delete(unlogged, cell.encode());
      } else {
        db.put(unlogged, cell.encode(), value.getBytes(UTF_8));
      }
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  @Nullable String get(Cell cell) {
    try {
      byte[] value = db.get(cell.encode());
      return value == null ? null : new String(value, UTF_8);
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** Visits the cells that there are now. The visitor may change the sheet. */
  void forEach(BiConsumer<Cell, String> visitor) {
    visit(new byte[0], visitor);
  }

  void forEachOf(String key, BiConsumer<Cell, String> visitor) {
    visit(new Encoder().text(key).toBytes(), visitor);
  }

  private void visit(byte[] prefix, BiConsumer<Cell, String> visitor) {
    try (RocksIterator at = db.newIterator()) {
      for (at.seek(prefix); at.isValid(); at.next()) {
        byte[] key = at.key();
        if (!Arrays.equals(key, 0, Math.min(key.length, prefix.length), prefix, 0, prefix.length)) {
          break;
        }
        visitor.accept(Cell.decode(key), new String(at.value(), UTF_8));
      }
      at.status();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  /** Visits each cell that has another value in {@code other}, or is in only one of the two. */
  void forEachUnlike(Sheet other, Consumer<Cell> visitor) {
    try (RocksIterator ours = db.newIterator();
        RocksIterator theirs = other.db.newIterator()) {
      ours.seekToFirst();
      theirs.seekToFirst();
      while (ours.isValid() || theirs.isValid()) {
        int order =
            ours.isValid() && theirs.isValid()
                ? Arrays.compareUnsigned(ours.key(), theirs.key())
                : Boolean.compare(theirs.isValid(), ours.isValid());
        if (order != 0 || !Arrays.equals(ours.value(), theirs.value())) {
          visitor.accept(Cell.decode(order <= 0 ? ours.key() : theirs.key()));
        }
        if (order <= 0) {
          ours.next();
        }
        if (order >= 0) {
          theirs.next();
        }
      }
      ours.status();
      theirs.status();
    } catch (RocksDBException e) {
      throw failure(e);
    }
  }

  private TallyException failure(RocksDBException e) {
    return new TallyException("cannot use " + folder.path() + ": " + e.getMessage(), e);
  }

  @Override
  public void close() {
    db.close();
    unlogged.close();
    options.close();
    folder.delete();
  }
}
