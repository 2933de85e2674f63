package io.tallystream.sink;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_FIELD_ERROR;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_KEY_DOES_NOT_EXITS;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_NO_SUCH_TABLE;
import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_VIEW_INVALID;
import static org.jdbi.v3.core.transaction.TransactionIsolationLevel.READ_COMMITTED;
import static org.jdbi.v3.core.transaction.TransactionIsolationLevel.REPEATABLE_READ;

import io.tallystream.core.Namespace;
import io.tallystream.core.TallyException;
import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.projection.Batching;
import io.tallystream.projection.Checkpoint;
import io.tallystream.projection.verify.Differences;
import io.tallystream.projection.verify.FactTrail;
import io.tallystream.projection.verify.VerifiableStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongConsumer;
import org.jdbi.v3.core.Handle;

/**
 * Shows facts in MySQL or MariaDB. A change is one transaction, which replaces the shard's
 * checkpoint if it has the expected stamp, and then changes rows. The lock on that row is the only
 * claim that a writer needs: of two with the same stamp, the second is refused.
 */
public final class MysqlStore implements VerifiableStore, AutoCloseable {
  /** The default batch. A larger one merges more changes to busy rows. */
  public static final Batching BATCHING = new Batching(20_000, Duration.ofSeconds(2));

  private static final int ROWS_PER_WIPE = 5_000;
  private static final Set<Integer> NOT_OUR_SCHEMA =
      Set.of(ER_NO_SUCH_TABLE, ER_BAD_FIELD_ERROR, ER_KEY_DOES_NOT_EXITS, ER_VIEW_INVALID);

  private final Schema schema;
  private final Checkpoints checkpoints;
  private final Sessions reader;
  private final Sessions writer;
  private final Map<Integer, Checkpoint> begun = new ConcurrentHashMap<>();

  /**
   * Connects on first use. Only {@link #claim} creates or migrates anything.
   *
   * @throws TallyException if the URL is malformed
   */
  public MysqlStore(String jdbcUrl, Namespace namespace) {
    var database = new Database(jdbcUrl);
    schema = new Schema(database, namespace);
    checkpoints = new Checkpoints(schema, namespace);
    reader = new Sessions(database, REPEATABLE_READ, 8, Duration.ofSeconds(1));
    // No gap locks, which would span shards.
    writer = new Sessions(database, READ_COMMITTED, 4, Duration.ofSeconds(30));
  }

  @Override
  public String name() {
    return "mysql";
  }

  @Override
  public Set<FactType<?, ?>> types() {
    return SqlRows.types();
  }

  @Override
  public Optional<Checkpoint> checkpoint(int shard) {
    return ifPrepared(reader, Optional.empty(), handle -> checkpoints.read(handle, shard));
  }

  @Override
  public Map<Integer, Checkpoint> checkpoints(int shards) {
    return ifPrepared(reader, Map.of(), handle -> checkpoints.read(handle, 0, shards - 1));
  }

  /** Streams a shard's rows as they were at the checkpoint that it returns. */
  public Optional<Checkpoint> snapshot(int shard, Consumer<SqlRow> rows) {
    return ifPrepared(
        reader,
        Optional.empty(),
        handle -> {
          Optional<Checkpoint> checkpoint = checkpoints.read(handle, shard);
          schema.tables(handle).forEach(table -> table.scan(handle, shard, rows));
          return checkpoint;
        });
  }

  @Override
  public void compare(
      int shard, FactTrail facts, Differences differences, LongConsumer awaitOffset) {
    MysqlComparison.run(this, shard, facts, differences);
  }

  @Override
  public String role() {
    return "sink";
  }

  @Override
  public Set<Integer> shardsWithData() {
    return ifPrepared(
        reader,
        Set.of(),
        handle -> {
          Set<Integer> shards = new TreeSet<>();
          schema.tables(handle).forEach(table -> shards.addAll(table.shards(handle)));
          return shards;
        });
  }

  @Override
  public boolean claim(int shard) {
    if (!isCurrent(writer) && !schema.migrate()) {
      return false;
    }
    // A dump is loaded table by table. If that set off a wipe, the checkpoint that it brings last
    // vouches for rows that the wipe has removed.
    Checkpoint first = begun.get(shard);
    if (first != null && checkpoint(shard).filter(stored -> predates(stored, first)).isPresent()) {
      dropCheckpoint(shard);
    }
    return true;
  }

  private static boolean predates(Checkpoint stored, Checkpoint first) {
    return !stored.generation().equals(first.generation())
        && stored.caughtUpAt() < first.caughtUpAt();
  }

  @Override
  public void release(int shard) {
    begun.remove(shard);
  }

  @Override
  public Outcome begin(int shard, Checkpoint first) {
    begun.put(shard, first);
    return writer.transaction(
        handle -> {
          checkpoints.begin(handle, shard, first);
          return Outcome.DONE;
        });
  }

  @Override
  public Outcome wipe(int shard, Checkpoint expected, Checkpoint next) {
    return change(
        shard,
        expected,
        next,
        handle -> {
          int allowance = ROWS_PER_WIPE;
          for (SqlTable table : SqlRows.tables()) {
            allowance -= allowance == 0 ? 0 : table.wipe(handle, shard, allowance);
          }
          checkpoints.noteRows(handle, shard);
          return allowance == 0 ? Outcome.MORE : Outcome.DONE;
        });
  }

  @Override
  public Outcome write(int shard, Checkpoint expected, Checkpoint next, Collection<Fact> facts) {
    Map<String, List<SqlRow>> rows = new HashMap<>();
    var mapping =
        new SqlRows(
            shard,
            row -> rows.computeIfAbsent(row.table().name(), any -> new ArrayList<>()).add(row));
    facts.forEach(mapping::show);
    return change(
        shard,
        expected,
        next,
        handle -> {
          for (SqlTable table : SqlRows.tables()) {
            List<SqlRow> its =
                rows.getOrDefault(table.name(), List.of()).stream().sorted(SqlRow.BY_KEY).toList();
            table.delete(handle, its.stream().filter(row -> !row.exists()).toList());
            table.upsert(handle, its.stream().filter(SqlRow::exists).toList());
          }
          if (!rows.isEmpty()) {
            checkpoints.noteRows(handle, shard);
          }
          return Outcome.DONE;
        });
  }

  private Outcome change(
      int shard, Checkpoint expected, Checkpoint next, Function<Handle, Outcome> work) {
    return writer.transaction(
        handle ->
            checkpoints.replace(handle, shard, expected, next)
                ? work.apply(handle)
                : Outcome.REFUSED);
  }

  @Override
  public void dropCheckpoint(int shard) {
    ifPrepared(
        writer,
        Outcome.DONE,
        handle -> {
          schema.inspect(handle);
          checkpoints.drop(handle, shard);
          return Outcome.DONE;
        });
  }

  /** Gives {@code otherwise} if the database or a table is missing, and none is somebody else's. */
  private <T> T ifPrepared(Sessions session, T otherwise, Function<Handle, T> work) {
    try {
      return session.transaction(work);
    } catch (TallyException e) {
      int error = Sql.errorCode(e);
      if (error == ER_BAD_DB_ERROR || (NOT_OUR_SCHEMA.contains(error) && !isCurrent(session))) {
        return otherwise;
      }
      throw e;
    }
  }

  private boolean isCurrent(Sessions session) {
    try {
      return session.transaction(schema::isCurrent);
    } catch (TallyException e) {
      if (Sql.errorCode(e) == ER_BAD_DB_ERROR) {
        return false;
      }
      throw e;
    }
  }

  @Override
  public void close() {
    reader.close();
    writer.close();
  }
}
