package io.tallystream.sink;

import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.core.TallyException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;

/**
 * Knows which tables are ours, and creates those that are missing.
 *
 * <p>MySQL cannot roll a migration back, so each can be run again. After a crash, or when a table
 * has been dropped, Flyway's history is cut back to the migration in question.
 */
final class Schema {
  private static final String OWNER = "Tallystream namespace ";
  private static final String CHECKPOINTS = "tallystream_checkpoints";
  private static final String HISTORY = "tallystream_migrations";

  /** For each of our names, the migration that brings it. */
  private static final Map<String, Integer> SINCE =
      new HashMap<>(Map.of(CHECKPOINTS, 1, HISTORY, 0));

  static {
    SqlRows.tables().forEach(table -> SINCE.put(table.name(), table.since()));
    SqlRows.views().forEach(view -> SINCE.put(view.name(), view.since()));
  }

  /** The last migration, which need not bring a table. A test holds it to the files. */
  static final int LATEST = 18;

  private final Database database;
  private final Namespace namespace;

  Schema(Database database, Namespace namespace) {
    this.database = database;
    this.namespace = namespace;
  }

  /**
   * Those of our tables that exist. It only reads.
   *
   * @throws TallyException if one of their names is taken by another program or namespace
   */
  Set<String> inspect(Handle handle) {
    Map<String, String> owners = new LinkedHashMap<>();
    handle
        .createQuery(Sql.named("owners"))
        .bind("owner", OWNER + namespace)
        .bindList("names", List.copyOf(SINCE.keySet()))
        .map((row, context) -> Map.entry(row.getString(1), String.valueOf(row.getString(2))))
        .forEach(table -> owners.put(table.getKey(), table.getValue()));
    for (SqlView view : SqlRows.views()) {
      owners.computeIfPresent(
          view.name(), (name, mark) -> mark.contains(view.table().name()) ? OWNER + namespace : "");
    }
    owners.forEach(
        (table, owner) -> {
          if (!owner.startsWith(OWNER)) {
            throw new TallyException(
                "%s has a table %s that Tallystream did not create; rename it, or give Tallystream a database of its own"
                    .formatted(database, table));
          }
          checkNamespace(owner.substring(OWNER.length()));
        });
    return owners.keySet();
  }

  /** The tables of facts that exist: until a sink has migrated it, an older schema has fewer. */
  List<SqlTable> tables(Handle handle) {
    Set<String> present = inspect(handle);
    return SqlRows.tables().stream().filter(table -> present.contains(table.name())).toList();
  }

  void checkNamespace(String stored) {
    if (!stored.equals(namespace.name())) {
      throw new TallyException(
          "%s belongs to namespace %s; give namespace %s a database of its own"
              .formatted(database, stored, namespace));
    }
  }

  boolean isCurrent(Handle handle) {
    return inspect(handle).containsAll(SINCE.keySet()) && version(handle) >= LATEST;
  }

  /** Brings the database up to date, unless another process is doing so and takes long. */
  boolean migrate() {
    DataSource source = database.creating();
    try (Handle handle = Jdbi.open(source)) {
      String lock = "tallystream-" + Layout.crc32(database.name());
      if (!handle
          .createQuery(Sql.named("lock-schema"))
          .bind("name", lock)
          .mapTo(boolean.class)
          .one()) {
        return false;
      }
      if (!isCurrent(handle)) {
        discardStaleRecords(handle);
        flyway(source, handle).migrate();
      }
      return true;
    } catch (RuntimeException e) {
      throw database.failure(e);
    }
  }

  /**
   * What the history promises and the database lacks is lost; anything else that is missing is only
   * new. The checkpoints go before a lost table comes back, so none ever vouches for an empty one.
   */
  private void discardStaleRecords(Handle handle) {
    Set<String> present = inspect(handle);
    if (!present.contains(HISTORY)) {
      return; // A lost table comes back empty, and Checkpoints notices that.
    }
    int recorded = version(handle);
    if (present.contains(CHECKPOINTS)
        && SqlRows.tables().stream()
            .anyMatch(table -> table.since() <= recorded && !present.contains(table.name()))) {
      handle.execute(Sql.named("forget-all"));
    }
    int redo =
        SINCE.entrySet().stream()
            .filter(ours -> !present.contains(ours.getKey()))
            .map(Map.Entry::getValue)
            .reduce(recorded + 1, Math::min);
    handle.createUpdate(Sql.named("cut-history")).bind("version", redo).execute();
  }

  private static int version(Handle handle) {
    return handle.createQuery(Sql.named("version")).mapTo(int.class).one();
  }

  private Flyway flyway(DataSource source, Handle handle) {
    String collation = handle.createQuery(Sql.named("collation")).mapTo(String.class).one();
    return Flyway.configure(Schema.class.getClassLoader())
        .dataSource(source)
        .locations("classpath:io/tallystream/sink/migrations")
        .table(HISTORY)
        .baselineOnMigrate(true) // Unrelated tables may be there already.
        .baselineVersion("0")
        .placeholders(Map.of("collation", collation, "owner", OWNER + namespace))
        .load();
  }
}
