package io.tallystream.sink;

import java.sql.SQLException;
import java.util.function.Function;
import org.jdbi.v3.core.ConnectionException;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;
import org.jspecify.annotations.Nullable;

/** One connection, opened on first use and again after any failure. Callers take turns. */
final class Session implements AutoCloseable {
  private static final int PING_SECONDS = 5;

  private final Database database;
  private final Jdbi jdbi;
  private final TransactionIsolationLevel isolation;
  private @Nullable Handle handle;

  Session(Database database, TransactionIsolationLevel isolation) {
    this.database = database;
    this.jdbi = database.jdbi();
    this.isolation = isolation;
  }

  synchronized <T> T transaction(Function<Handle, T> work) {
    try {
      return open().inTransaction(work::apply);
    } catch (RuntimeException e) {
      close();
      throw database.failure(e);
    }
  }

  private Handle open() {
    try {
      if (handle != null && !handle.getConnection().isValid(PING_SECONDS)) {
        close();
      }
    } catch (SQLException e) {
      throw new ConnectionException(e);
    }
    if (handle == null) {
      handle = jdbi.open();
      handle.setTransactionIsolationLevel(isolation);
    }
    return handle;
  }

  /** Drops the socket, which cannot hang, and makes the server roll back whatever is open. */
  @Override
  public synchronized void close() {
    Handle closing = handle;
    handle = null;
    try {
      if (closing != null) {
        closing.getConnection().abort(Runnable::run);
      }
    } catch (SQLException e) {
      throw database.failure(new ConnectionException(e));
    }
  }
}
