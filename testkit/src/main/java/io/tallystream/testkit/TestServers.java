package io.tallystream.testkit;

import io.tallystream.core.Namespace;
import io.tallystream.local.Folder;
import io.tallystream.local.LocalKafka;
import io.tallystream.local.LocalMysql;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.LocalServer;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.local.RedisKind;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.Locale;
import java.util.Properties;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Real servers that the tests of one JVM share. Each starts on first use and ends with the JVM.
 * Tests keep apart by namespace and database; one that breaks a server starts its own.
 *
 * <p>They are local processes, or containers with {@code -Dtally.servers=docker} and on a machine
 * that has no other way to get them. With {@code TEST_ON_TALLY_UP} set to the data folder of a
 * running {@code tally up}, its Kafka and MySQL serve instead, which saves their start at every
 * run. With {@code -Dtally.store=kvrocks}, a local Kvrocks stands in for Redis.
 */
public final class TestServers {
  /** What {@link #redis} leads to. */
  public static final RedisKind REDIS_KIND =
      RedisKind.valueOf(System.getProperty("tally.store", "redis").toUpperCase(Locale.ROOT));

  private static final boolean IN_DOCKER =
      "docker".equals(System.getProperty("tally.servers")) || !LocalServers.areAvailable();
  private static final Properties RUNNING = running();
  private static final AtomicLong NAMES =
      new AtomicLong(RUNNING.isEmpty() ? 0 : new Random().nextInt(1_000_000) * 1_000L);

  private static final Supplier<String> KAFKA =
      once(IN_DOCKER ? Containers::kafka : TestServers::localKafka);
  private static final Supplier<URI> REDIS =
      once(
          IN_DOCKER && REDIS_KIND == RedisKind.REDIS ? Containers::redis : TestServers::localRedis);
  private static final Supplier<UnaryOperator<String>> MYSQL =
      once(IN_DOCKER ? Containers::mysql : TestServers::localMysql);

  private TestServers() {}

  /** Starts all three side by side, which is quicker than one by one on first use. */
  public static void startAll() {
    var mysql = CompletableFuture.supplyAsync(MYSQL);
    redis();
    kafka();
    mysql.join();
  }

  /** The broker's bootstrap servers. It does not create topics by itself. */
  public static String kafka() {
    return KAFKA.get();
  }

  /** Redis's URI, with its password. */
  public static URI redis() {
    return REDIS.get();
  }

  /** The JDBC URL, with user and password, of a new and empty database. */
  public static String newDatabase() {
    String name = "test" + NAMES.incrementAndGet();
    try (var connection = DriverManager.getConnection(MYSQL.get().apply("tally"));
        var statement = connection.createStatement()) {
      statement.execute("CREATE DATABASE " + name);
    } catch (SQLException e) {
      throw new IllegalStateException("cannot create the database " + name, e);
    }
    return MYSQL.get().apply(name);
  }

  /** A namespace that no other test has used. */
  public static Namespace newNamespace() {
    return new Namespace("test" + NAMES.incrementAndGet());
  }

  private static Properties running() {
    var settings = new Properties();
    String data = System.getenv("TEST_ON_TALLY_UP");
    if (data != null) {
      try (var file = Files.newBufferedReader(Path.of(data, "tally.properties"))) {
        settings.load(file);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return settings;
  }

  private static String localKafka() {
    if (!RUNNING.isEmpty()) {
      return RUNNING.getProperty("kafka");
    }
    return untilExit(in -> LocalKafka.start(in, Ports.free(), Ports.free())).bootstrapServers();
  }

  private static URI localRedis() {
    return untilExit(in -> LocalRedis.start(REDIS_KIND, in, Ports.free())).uri();
  }

  private static UnaryOperator<String> localMysql() {
    if (!RUNNING.isEmpty()) {
      return name -> RUNNING.getProperty("mysql").replace("/tally?", "/" + name + "?");
    }
    return untilExit(in -> LocalMysql.start(in, Ports.free()))::url;
  }

  private static <S extends LocalServer> S untilExit(Function<Path, S> start) {
    var folder = Folder.temporary("tally-test-");
    S server = start.apply(folder.path());
    Runnable discard =
        () -> {
          server.kill();
          folder.delete();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(discard));
    return server;
  }

  /** Remembers a failure too, so that every later test fails at once with the same cause. */
  private static <T> Supplier<T> once(Supplier<T> start) {
    var asked = new CompletableFuture<Boolean>();
    CompletableFuture<T> started = asked.thenApply(any -> start.get());
    return () -> {
      asked.complete(true);
      return started.join();
    };
  }
}
