package io.tallystream.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.util.concurrent.CompletableFuture.supplyAsync;

import io.tallystream.core.TallyException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.stream.Stream;

/** Kafka, Redis and MySQL together, in one data folder that no other process may use meanwhile. */
public final class LocalServers implements AutoCloseable {
  /** How many ports in a row the servers take: Kafka, Redis, MySQL and Kafka's controller. */
  public static final int PORTS = 4;

  private static final Executor NEW_THREAD = task -> new Thread(task, "local-server").start();

  private final Folder folder;
  private final FileChannel lock;
  private final CompletableFuture<LocalKafka> kafka;
  private final CompletableFuture<LocalRedis> redis;
  private final CompletableFuture<LocalMysql> mysql;

  private LocalServers(Folder folder, FileChannel lock, int port, RedisKind kind) {
    this.folder = folder;
    this.lock = lock;
    kafka = supplyAsync(() -> LocalKafka.start(folder.file("kafka"), port, port + 3), NEW_THREAD);
    redis =
        supplyAsync(
            () -> LocalRedis.start(kind, folder.file(kind.program.folder), port + 1), NEW_THREAD);
    mysql = supplyAsync(() -> LocalMysql.start(folder.file("mysql"), port + 2), NEW_THREAD);
  }

  /** Starts all three side by side, on the ports from {@code firstPort}, or leaves none running. */
  public static LocalServers start(Path data, int firstPort) {
    return start(data, firstPort, RedisKind.lastUsedIn(data));
  }

  /** The same with this kind of Redis, which the folder then remembers. */
  public static LocalServers start(Path data, int firstPort, RedisKind kind) {
    var folder = Folder.create(data);
    FileChannel lock = lock(folder);
    try {
      List<String> users = List.of("Kafka", kind.toString(), "MySQL", "Kafka's controller");
      for (int i = 0; i < PORTS; i++) {
        Ports.requireFree(firstPort + i, users.get(i));
      }
      Stream.of(kind.program, Program.MYSQL)
          .forEach(each -> Installer.ofThisMachine().provide(each, folder));
      kind.rememberIn(folder);
    } catch (TallyException e) {
      unlock(folder, lock);
      throw e;
    }
    var servers = new LocalServers(folder, lock, firstPort, kind);
    try {
      CompletableFuture.allOf(servers.kafka, servers.redis, servers.mysql).join();
      return servers;
    } catch (CompletionException e) {
      servers.close();
      throw e.getCause() instanceof TallyException cause ? cause : e;
    }
  }

  /** Throws if another process has servers running in {@code folder}. */
  public static void requireUnused(Folder folder) {
    unlock(folder, lock(folder));
  }

  /** Whether this machine has Redis and MySQL, or a way to install them. */
  public static boolean areAvailable() {
    var trial = Folder.temporary("tally-trial-");
    try {
      return Stream.of(Program.REDIS, Program.MYSQL)
          .allMatch(each -> Installer.ofThisMachine().canProvide(each, trial));
    } finally {
      trial.delete();
    }
  }

  public LocalKafka kafka() {
    return kafka.join();
  }

  public LocalRedis redis() {
    return redis.join();
  }

  public LocalMysql mysql() {
    return mysql.join();
  }

  /** Starts any server again that ends before {@link #close}. The result fails if one cannot. */
  public CompletableFuture<?> keepRunning() {
    return CompletableFuture.anyOf(
        kafka().keepRunning(), redis().keepRunning(), mysql().keepRunning());
  }

  @Override
  public void close() {
    Stream.of(kafka, redis, mysql)
        .filter(server -> !server.isCompletedExceptionally())
        .map(server -> server.thenAcceptAsync(LocalServer::close, NEW_THREAD))
        .toList()
        .forEach(CompletableFuture::join);
    unlock(folder, lock);
  }

  private static FileChannel lock(Folder folder) {
    try {
      var channel = FileChannel.open(folder.file("lock"), CREATE, WRITE);
      if (channel.tryLock() == null) {
        channel.close();
        throw new TallyException(
            "another `tally up` is using %s; stop it, or choose another folder with --data"
                .formatted(folder.path()));
      }
      return channel;
    } catch (IOException e) {
      throw folder.unusable(e);
    }
  }

  private static void unlock(Folder folder, FileChannel lock) {
    try {
      lock.close();
    } catch (IOException e) {
      throw folder.unusable(e);
    }
  }
}
