package io.tallystream.sink;

import static com.mysql.cj.exceptions.MysqlErrorNumbers.ER_BAD_DB_ERROR;
import static org.jdbi.v3.core.transaction.TransactionIsolationLevel.READ_COMMITTED;

import io.tallystream.core.Namespace;
import io.tallystream.core.TallyException;
import java.time.Duration;
import java.util.Set;

/** A namespace's tables and views, for dropping them. The database and all else in it stay. */
public final class MysqlTables implements AutoCloseable {
  private final Schema schema;
  private final Sessions sessions;

  public MysqlTables(String jdbcUrl, Namespace namespace) {
    var database = new Database(jdbcUrl);
    schema = new Schema(database, namespace);
    sessions = new Sessions(database, READ_COMMITTED, 1, Duration.ofSeconds(30));
  }

  /** Those that exist. It throws if any of their names is another namespace's or program's. */
  public Set<String> names() {
    try {
      return sessions.transaction(schema::inspect);
    } catch (TallyException e) {
      if (Sql.errorCode(e) == ER_BAD_DB_ERROR) {
        return Set.of();
      }
      throw e;
    }
  }

  /** Drops them, and says how many they were. */
  public int drop() {
    Set<String> names = names();
    for (String name : names) {
      boolean isView = SqlRows.views().stream().anyMatch(view -> view.name().equals(name));
      sessions.transaction(
          handle -> handle.execute((isView ? "DROP VIEW " : "DROP TABLE ") + name));
    }
    return names.size();
  }

  @Override
  public void close() {
    sessions.close();
  }
}
