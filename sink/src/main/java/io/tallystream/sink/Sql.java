package io.tallystream.sink;

import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;

/** The statements in this package's resources, and what their failures mean. */
final class Sql {
  private static final ClasspathSqlLocator FILES = ClasspathSqlLocator.removingComments();
  private static final Map<String, String> READ = new ConcurrentHashMap<>();

  private Sql() {}

  static String named(String name) {
    return READ.computeIfAbsent(name, any -> FILES.locate(Sql.class.getPackageName() + "." + name));
  }

  /** The driver's exception, under those of Jdbi and Flyway, which also quote users' data. */
  static Optional<SQLException> cause(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLException found) {
        return Optional.of(found);
      }
    }
    return Optional.empty();
  }

  static int errorCode(Throwable failure) {
    return cause(failure).map(SQLException::getErrorCode).orElse(0);
  }
}
