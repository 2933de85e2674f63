package io.tallystream.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.app.Tally;
import io.tallystream.core.BatchName;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.projection.Store;
import io.tallystream.projection.progress.Progress;
import io.tallystream.query.internal.Redis;
import io.tallystream.redis.RedisStore;
import io.tallystream.sink.MysqlStore;
import io.tallystream.testkit.Api;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.TopicPlan;
import io.tallystream.topics.Topics;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import redis.clients.jedis.Jedis;

/** Fresh servers with an empty namespace, for one measurement. */
final class Site implements AutoCloseable {
  static final Layout LAYOUT = Layout.DEFAULT;

  private final Build build;
  private final Layout layout;
  private final Path folder;
  private final LocalServers servers;
  private final Kafka kafka;
  private final Redis redis;
  private final RedisStore redisStore;
  private final MysqlStore mysqlStore;
  private final int port = Ports.free();

  Site(Build build) throws IOException {
    this(build, LAYOUT.shards());
  }

  Site(Build build, int shards) throws IOException {
    this.build = build;
    layout = new Layout(shards, LAYOUT.zone());
    folder = Files.createTempDirectory("tally-bench");
    servers = LocalServers.start(folder, Ports.free(LocalServers.PORTS));
    kafka = Kafka.at(servers.kafka().bootstrapServers(), Namespace.DEFAULT);
    redis = Redis.open(servers.redis().uri().toString());
    redisStore = new RedisStore(redis, Namespace.DEFAULT, new SimpleMeterRegistry());
    mysqlStore = new MysqlStore(mysqlUrl(), Namespace.DEFAULT);
    if (build.equals(Build.THIS)) { // Another release makes its topics in its own format.
      Topics.prepare(TopicPlan.of(kafka), Optional.of(shards), Optional.empty());
    }
  }

  /** Starts {@code tally run} with default settings and the given flags. */
  Launched run(String... flags) {
    return run(List.of(), flags);
  }

  Launched run(List<String> jvmFlags, String... flags) {
    var arguments =
        Stream.concat(
            Stream.of("run", "--port", "" + port, "--state-dir", state().toString()),
            Stream.of(flags));
    Launched child = launch(jvmFlags, arguments.toArray(String[]::new));
    child.awaitLine();
    return child;
  }

  /** Starts one more node beside that one. */
  Launched runAnother(String... flags) {
    var arguments =
        Stream.concat(
            Stream.of("run", "--port", "" + Ports.free(), "--state-dir", state() + "-another"),
            Stream.of(flags));
    Launched child = launch(List.of(), arguments.toArray(String[]::new));
    child.awaitLine();
    return child;
  }

  /** Starts any command of {@code tally}. */
  Launched launch(List<String> jvmFlags, String... arguments) {
    return new Launched(build.classPath(), jvmFlags, Tally.class.getName(), variables(), arguments);
  }

  Map<String, String> variables() {
    return Map.of(
        "TALLY_KAFKA", servers.kafka().bootstrapServers(),
        "TALLY_REDIS", servers.redis().uri().toString(),
        "TALLY_MYSQL", mysqlUrl());
  }

  /** Waits until Redis and MySQL show all that Kafka has. */
  void awaitShown() {
    awaitShown(List.of(redisStore, mysqlStore));
  }

  void awaitShown(List<? extends Store> stores) {
    try (var progress = new Progress(kafka, layout, stores)) {
      progress.shown().orTimeout(1, TimeUnit.HOURS).join();
    }
  }

  /**
   * Writes the events, without keys, in one transaction. Consumers that are up and idle see none of
   * them until {@code beforeRelease} has run, and then a full topic.
   */
  void fill(Stream<Event> events, Runnable beforeRelease) {
    fill(events, "", beforeRelease);
  }

  /** The same, as part of a batch unless its name is empty. */
  void fill(Stream<Event> events, String batch, Runnable beforeRelease) {
    try (var producer =
        producer(Map.of("transactional.id", "bench", "transaction.timeout.ms", 900_000))) {
      producer.initTransactions();
      producer.beginTransaction();
      events.forEach(
          event -> {
            var record = record(event);
            if (!batch.isEmpty()) {
              record.headers().add(BatchName.HEADER, batch.getBytes(UTF_8));
            }
            var unused = producer.send(record); // The commit reports failures.
          });
      producer.flush();
      beforeRelease.run();
      producer.commitTransaction();
    }
  }

  /** Publishes the events while consumers run, as fast as one producer can, after {@code start}. */
  void publish(Stream<Event> events, Runnable start) {
    List<ProducerRecord<byte[], byte[]>> records = events.map(Site::record).toList();
    try (var producer = producer(Map.of())) {
      start.run();
      Future<?> last = CompletableFuture.completedFuture(true);
      for (var record : records) {
        last = producer.send(record); // Any that is lost shows in the check of the stores.
      }
      kafka.await(last);
    }
  }

  private KafkaProducer<byte[], byte[]> producer(Map<String, ?> own) {
    Map<String, Object> settings =
        kafka.settingsOver(
            Map.of("compression.type", "lz4", "batch.size", 64 << 10, "linger.ms", 100));
    settings.putAll(own);
    return new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
  }

  private static ProducerRecord<byte[], byte[]> record(Event event) {
    return new ProducerRecord<>(
        Namespace.DEFAULT.topic(event.type().input()), EventJson.write(event));
  }

  /** The CPU seconds that each process has used so far. */
  Map<String, Double> cpu(List<Launched> contender) {
    Map<String, Double> used = new LinkedHashMap<>();
    used.put("contender", contender.stream().mapToDouble(Launched::cpuSeconds).sum());
    used.put("Kafka", cpu(servers.kafka().pid()));
    used.put("Redis", cpu(servers.redis().pid()));
    used.put("MySQL", cpu(servers.mysql().pid()));
    return used;
  }

  static double cpu(long pid) {
    return ProcessHandle.of(pid)
            .flatMap(process -> process.info().totalCpuDuration())
            .orElse(Duration.ZERO)
            .toMillis()
        / 1e3;
  }

  /** A number from Redis's INFO. */
  long info(String field) {
    return redis
        .call(jedis -> jedis.info("everything"))
        .lines()
        .filter(line -> line.startsWith(field + ":"))
        .mapToLong(line -> Long.parseLong(line.substring(field.length() + 1).strip()))
        .findFirst()
        .orElseThrow();
  }

  Jedis connect() {
    return new Jedis(servers.redis().uri());
  }

  Layout layout() {
    return layout;
  }

  Kafka kafka() {
    return kafka;
  }

  String bootstrapServers() {
    return servers.kafka().bootstrapServers();
  }

  RedisStore redisStore() {
    return redisStore;
  }

  String mysqlUrl() {
    return servers.mysql().url();
  }

  Api api() {
    return new Api(port);
  }

  Path state() {
    return folder.resolve("bench-state");
  }

  @Override
  public void close() throws IOException {
    mysqlStore.close();
    redis.close();
    servers.close();
    try (Stream<Path> files = Files.walk(folder)) {
      for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(file);
      }
    }
  }
}
