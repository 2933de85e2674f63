package io.tallystream.app.faults;

import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.local.Folder;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Seed;
import io.tallystream.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.function.Executable;
import redis.clients.jedis.Jedis;

/**
 * One run of a fault: a namespace, the instances that work on it, a load, and a reader that stays
 * out of harm's way in this JVM. Servers are the shared ones unless the test sets its own.
 *
 * <p>Instances log to {@code target/faults}.
 */
final class Scenario implements BeforeEachCallback, AfterEachCallback {
  static final Layout LAYOUT = new Layout(4, AwkwardEvents.ZONE);
  static final Duration PATIENCE = Duration.ofMinutes(3);

  final Namespace namespace = TestServers.newNamespace();
  private final Map<String, String> settings = new HashMap<>();
  private final Deque<AutoCloseable> started = new ArrayDeque<>();
  private final AtomicInteger probes = new AtomicInteger();
  private Folder folder;
  private Folder logs;
  private Api api;
  private Load load;
  private long seed = Seed.VALUE;
  private Duration age = Duration.ZERO;

  @Override
  public void beforeEach(ExtensionContext test) {
    folder = Folder.temporary("tally-fault-");
    assumeTrue(LocalServers.areAvailable(), "Redis and MySQL cannot be had on this machine");
    Path logPath = Path.of("target", "faults", test.getDisplayName().replaceAll("\\W", ""));
    new Folder(logPath).delete();
    logs = Folder.create(logPath);
    set("namespace", namespace.name());
    set("shards", Integer.toString(LAYOUT.shards()));
    set("zone", LAYOUT.zone().getId());
  }

  @Override
  public void afterEach(ExtensionContext test) throws Exception {
    while (!started.isEmpty()) {
      started.pop().close();
    }
    folder.delete();
  }

  /** Changes a setting for whatever starts from now on. */
  void set(String name, String value) {
    settings.put(name, value);
  }

  void unset(String name) {
    settings.remove(name);
  }

  /** Chooses the load's events. */
  void seed(long chosen) {
    seed = chosen;
  }

  /** Makes the load's newest events this old. */
  void age(Duration chosen) {
    age = chosen;
  }

  String setting(String name) {
    return settings.get(name);
  }

  Path folder(String name) {
    return folder.file(name);
  }

  <T extends AutoCloseable> T closeLater(T part) {
    started.push(part);
    return part;
  }

  /** Starts a Redis for this scenario alone, which saves only when told to. */
  LocalRedis ownRedis(String... config) {
    var lines = new ArrayList<>(List.of("appendonly no", "save \"\""));
    lines.addAll(List.of(config));
    var redis = LocalRedis.start(folder("redis"), Ports.free(), lines.toArray(String[]::new));
    set("redis", redis.uri().toString());
    return closeLater(redis);
  }

  Jedis connect(LocalRedis redis) {
    return closeLater(new Jedis(redis.uri(), (int) PATIENCE.toMillis()));
  }

  List<ShardKeys> shards() {
    return IntStream.range(0, LAYOUT.shards()).mapToObj(n -> new ShardKeys(namespace, n)).toList();
  }

  /** Starts {@code tally run} with these roles. */
  Instance run(String name, String roles) throws IOException {
    return run(name, roles, Map.of());
  }

  Instance run(String name, String roles, Map<String, String> environment) throws IOException {
    var arguments = new ArrayList<>(List.of("run", "--roles=" + roles));
    Folder home = Folder.create(folder(name));
    settings.computeIfAbsent("kafka", unset -> TestServers.kafka());
    settings.computeIfAbsent("redis", unset -> TestServers.redis().toString());
    settings.computeIfAbsent("mysql", unset -> TestServers.newDatabase());
    var lines = settings.entrySet().stream().map(Object::toString).toList();
    arguments.add("--config=" + home.write("settings.properties", String.join("\n", lines)));
    return launch(name, arguments, environment);
  }

  Instance launch(String name, List<String> arguments, Map<String, String> environment)
      throws IOException {
    return closeLater(
        new Instance(
            Folder.create(folder(name)), logs.file(name + ".log"), arguments, environment));
  }

  /** Starts the reader and the load, and waits until events flow into both stores. */
  Pipeline begin() {
    Pipeline reader = reader();
    begin(reader.api());
    return reader;
  }

  /** Starts the reader alone. */
  Pipeline reader() {
    var reading = new HashMap<>(settings);
    reading.put("roles", "api");
    return closeLater(new Pipeline(reading));
  }

  /** The same, for a scenario whose own instance serves HTTP. */
  void begin(Api reader) {
    api = reader;
    load = closeLater(new Load(setting("kafka"), namespace, seed, Instant.now().minus(age)));
    awaitFlow();
    load.flowSteadily();
  }

  Api api() {
    return api;
  }

  Load load() {
    return load;
  }

  Probe probe() {
    var probe = Probe.numbered(probes.getAndIncrement(), LAYOUT);
    load.send(probe.events());
    return probe;
  }

  /** Waits until events that are sent now show in every shard of both stores. */
  void awaitFlow() {
    Probe probe = probe();
    awaitInRedis(probe);
    awaitInMysql(probe);
  }

  void awaitInRedis(Probe probe) {
    until("Redis shows " + probe.prefix(), () -> probe.showsInRedis(api));
  }

  void awaitInMysql(Probe probe) {
    until("MySQL shows " + probe.prefix(), () -> probe.showsInMysql(setting("mysql")));
  }

  /** Stops the load, and waits for zero lag. */
  void awaitQuiet() {
    load.pause();
    until("every lag is zero", api::isCaughtUp);
  }

  /** Waits for a condition, which may throw meanwhile, since servers come and go. */
  void until(String what, Callable<Boolean> condition) {
    await(what + " (logs in " + logs.path() + ")")
        .atMost(PATIENCE)
        .pollInSameThread()
        .ignoreExceptionsInstanceOf(Exception.class)
        .until(condition);
  }

  /** Prints how long a recovery takes. */
  void time(String fault, Executable recovery) throws Throwable {
    long start = System.nanoTime();
    recovery.execute();
    System.out.printf("FAULT %s: recovered in %.1f s%n", fault, (System.nanoTime() - start) / 1e9);
  }

  /** Compares both stores with the model, in full. The load stays paused. */
  void compare() {
    awaitQuiet();
    load.check(api, setting("mysql"));
    System.out.printf("FAULT   exact after %d events, seed %d%n", load.sent(), seed);
  }
}
