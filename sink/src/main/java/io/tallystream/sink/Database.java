package io.tallystream.sink;

import static java.util.stream.Collectors.joining;

import com.mysql.cj.conf.ConnectionUrl;
import com.mysql.cj.conf.HostInfo;
import com.mysql.cj.exceptions.CJException;
import io.tallystream.core.TallyException;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import javax.sql.DataSource;
import org.flywaydb.core.Flyway;
import org.jdbi.v3.core.Jdbi;

/**
 * Where the database is and how to connect to it. The user's URL is taken apart, and the driver is
 * given one without secrets, so that no library can log them or put them in a message.
 */
final class Database {
  private static final Map<String, String> DEFAULTS =
      Map.of("connectTimeout", "5000", "socketTimeout", "30000");

  private static final Map<String, String> REQUIRED =
      Map.of(
          "characterEncoding",
          "UTF-8",
          "cachePrepStmts",
          "true",
          "prepStmtCacheSqlLimit",
          "40000",
          "useLocalSessionState",
          "true",
          "tinyInt1isBit",
          "false",
          "autoReconnect",
          "false",
          "createDatabaseIfNotExist",
          "false");

  /** With {@code wait_timeout}, the server takes a frozen process's locks away. */
  private static final String SESSION =
      "sql_mode='STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION',sql_safe_updates=0,"
          + "wait_timeout=15,innodb_lock_wait_timeout=5,lock_wait_timeout=5";

  private final String hosts;
  private final String name;
  private final String url;
  private final Map<String, String> settings = new HashMap<>(DEFAULTS);

  Database(String jdbcUrl) {
    ConnectionUrl parsed = parse(jdbcUrl);
    hosts = parsed.getHostsList().stream().map(HostInfo::getHostPortPair).collect(joining(","));
    name = parsed.getDatabase();
    url =
        "%s//%s/%s"
            .formatted(
                parsed.getType().getScheme(),
                hosts,
                URLEncoder.encode(name, StandardCharsets.UTF_8));
    settings.putAll(parsed.getOriginalProperties());
    settings.compute("user", (key, given) -> parsed.getMainHost().getUser());
    settings.compute("password", (key, given) -> parsed.getMainHost().getPassword());
    settings.putAll(REQUIRED);
    settings.merge("sessionVariables", SESSION, (given, ours) -> ours + "," + given);
  }

  private static ConnectionUrl parse(String jdbcUrl) {
    try {
      ConnectionUrl parsed = ConnectionUrl.getConnectionUrlInstance(jdbcUrl, null);
      // A stray '/' or '@' in a password would move part of it into the database's name.
      if (parsed.getDatabase().matches("[^@&=;]+")) {
        return parsed;
      }
    } catch (CJException | IllegalArgumentException quotesTheUrl) {
      throw malformed();
    }
    throw malformed();
  }

  private static TallyException malformed() {
    return new TallyException(
        "mysql must look like jdbc:mysql://HOST:3306/DATABASE?user=USER&password=PASSWORD,"
            + " also for MariaDB, with any of %&+/@#? in the password percent-encoded");
  }

  String name() {
    return name;
  }

  Jdbi jdbi() {
    var properties = new Properties();
    properties.putAll(settings);
    return Jdbi.create(() -> DriverManager.getConnection(url, properties));
  }

  /** Connections that create the database if it is missing. */
  DataSource creating() {
    Map<String, String> creating = new HashMap<>(settings);
    creating.put("createDatabaseIfNotExist", "true");
    return Flyway.configure()
        .jdbcProperties(creating)
        .dataSource(url, settings.get("user"), settings.get("password"))
        .getDataSource();
  }

  /** A library's failure as a message that names this database. Any other stays as it is. */
  RuntimeException failure(RuntimeException failure) {
    if (failure instanceof TallyException) {
      return failure;
    }
    return Sql.cause(failure)
        .<RuntimeException>map(cause -> new TallyException(this + describe(cause), cause))
        .orElse(failure);
  }

  private static String describe(SQLException failure) {
    boolean ofTheLink = String.valueOf(failure.getSQLState()).startsWith("08");
    Throwable telling = failure;
    while (ofTheLink && telling.getCause() != null) {
      telling = telling.getCause();
    }
    String line = String.valueOf(telling.getMessage()).lines().findFirst().orElse("");
    return (ofTheLink ? " cannot be reached: " : ": ") + line;
  }

  @Override
  public String toString() {
    return "MySQL at " + hosts + "/" + name;
  }
}
