package io.tallystream.sink;

import io.tallystream.core.TallyException;
import io.tallystream.query.internal.Daemons;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.transaction.TransactionIsolationLevel;

/**
 * A few connections for reads, apart from the sink's. Each has a thread, so a flood or a MySQL that
 * hangs holds up no caller's thread, and MySQL never runs more of these reads at once.
 */
final class ReadPool implements AutoCloseable {
  private static final int CONNECTIONS = 4;
  private static final int MOST_WAITING = 1_000;
  private static final Duration PATIENCE = Duration.ofSeconds(3);

  private final Database database;
  private final Sessions sessions;
  private final ExecutorService threads =
      new ThreadPoolExecutor(
          CONNECTIONS,
          CONNECTIONS,
          0,
          TimeUnit.SECONDS,
          new ArrayBlockingQueue<>(MOST_WAITING),
          task -> Daemons.of("tally-mysql-reads", task));

  ReadPool(Database database) {
    this.database = database;
    sessions =
        new Sessions(database, TransactionIsolationLevel.REPEATABLE_READ, CONNECTIONS, PATIENCE);
  }

  /** Reads one snapshot. Work that has timed out before its turn is not done. */
  <T> CompletableFuture<T> read(Function<Handle, T> work) {
    try {
      return CompletableFuture.supplyAsync(() -> sessions.transaction(work), threads)
          .orTimeout(PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .exceptionallyCompose(
              failure ->
                  CompletableFuture.failedFuture(
                      failure instanceof TimeoutException
                          ? new TallyException(
                              database + " has not answered in " + PATIENCE.toSeconds() + " s")
                          : failure));
    } catch (RejectedExecutionException e) {
      return CompletableFuture.failedFuture(
          new TallyException("too many reads wait for " + database));
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
    sessions.close();
  }
}
