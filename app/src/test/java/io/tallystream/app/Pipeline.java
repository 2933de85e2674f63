package io.tallystream.app;

import static java.util.concurrent.TimeUnit.MINUTES;

import io.tallystream.app.settings.Settings;
import io.tallystream.core.Event;
import io.tallystream.core.Namespace;
import io.tallystream.ingest.Publisher;
import io.tallystream.local.Folder;
import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.TestServers;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A node in this JVM, with a namespace and a database of its own on the shared test servers. */
public final class Pipeline implements AutoCloseable {
  private static Pipeline shared;

  private final Folder folder = Folder.temporary("tally-pipeline-");
  private final Map<String, String> settings;
  private Node node;

  /** What a command printed, and its exit status. */
  public record Run(int status, String out, String err) {}

  /** Starts a node with these settings, on a free port. */
  public Pipeline(Map<String, String> given) {
    this(given, Node.Use.REAL);
  }

  private Pipeline(Map<String, String> given, Node.Use use) {
    settings = new HashMap<>(given);
    settings.put("port", Integer.toString(Ports.free()));
    settings.put("data", folder.path().toString());
    node = Node.start(Settings.of(settings), use, kafka -> {});
  }

  /** One for all tests that can keep apart by their ids, in Europe/Berlin. Do not close it. */
  public static synchronized Pipeline shared() {
    if (shared == null) {
      shared =
          start(
              Map.of(
                  "zone",
                  AwkwardEvents.ZONE.getId(),
                  "queue.favorites.types",
                  "favorite",
                  "queue-max-length",
                  "5"));
      Runtime.getRuntime().addShutdownHook(new Thread(shared::discard));
    }
    return shared;
  }

  public static Pipeline start(ZoneId zone) {
    return start(Map.of("zone", zone.getId()));
  }

  /** Starts every role, with {@code overrides} in place of the settings that tests usually want. */
  public static Pipeline start(Map<String, String> overrides) {
    return start(overrides, Node.Use.REAL);
  }

  /** The same, with the reset of {@code tally up --test}. */
  public static Pipeline startForTests(Map<String, String> overrides) {
    return start(overrides, Node.Use.TESTS);
  }

  private static Pipeline start(Map<String, String> overrides, Node.Use use) {
    TestServers.startAll();
    var settings = new HashMap<String, String>();
    settings.put("kafka", TestServers.kafka());
    settings.put("redis", TestServers.redis().toString());
    settings.put("mysql", TestServers.newDatabase());
    settings.put("namespace", TestServers.newNamespace().name());
    settings.put("shards", "3");
    settings.put("sink-interval", "200ms");
    settings.putAll(overrides);
    var pipeline = new Pipeline(settings, use);
    pipeline.awaitShown();
    return pipeline;
  }

  public Api api() {
    return new Api(Integer.parseInt(setting("port")));
  }

  /** The value of a setting, such as {@code kafka}, {@code redis} or {@code mysql}. */
  public String setting(String name) {
    return settings.get(name);
  }

  public Namespace namespace() {
    return new Namespace(setting("namespace"));
  }

  /** Publishes events, and waits until both stores show them. */
  public void publish(List<Event> events) {
    try (var publisher =
        Publisher.builder(setting("kafka"))
            .namespace(setting("namespace"))
            .timeout(Duration.ofMinutes(1))
            .build()) {
      publisher.publish(events).join();
    }
    awaitShown();
  }

  /** Waits until both stores show everything that Kafka has. */
  public void awaitShown() {
    CompletableFuture.anyOf(node.progress().shown(), node.ended()).orTimeout(3, MINUTES).join();
  }

  /** Runs a {@code tally} command in this JVM, against this pipeline's servers and namespace. */
  public Run tally(String... arguments) {
    String config =
        Stream.of("kafka", "redis", "mysql", "namespace")
            .map(name -> name + "=" + setting(name))
            .collect(Collectors.joining("\n"));
    String flag = "--config=" + folder.write("command.properties", config);
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Tally.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err, true))
            .execute(Stream.concat(Stream.of(arguments), Stream.of(flag)).toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }

  /** Stops the node cleanly, and starts another on the same port and local state. */
  public void restart() {
    whileStopped(() -> {});
  }

  /** The same, with something done in between. */
  public void whileStopped(Runnable action) {
    node.close();
    action.run();
    node = node.successor();
  }

  @Override
  public void close() {
    node.close();
    folder.delete();
  }

  /** At exit the servers are going too, so a clean stop would only wait for them. */
  private void discard() {
    folder.delete();
  }
}
