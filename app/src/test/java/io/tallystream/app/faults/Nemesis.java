package io.tallystream.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.Pipeline;
import io.tallystream.app.settings.Exit;
import io.tallystream.core.Event;
import io.tallystream.local.Folder;
import io.tallystream.topics.Kafka;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.IntStream;

/**
 * One schedule: faults strike while two nodes of two threads each work off a backlog, in which a
 * heavy user is erased, and the {@link Operator} works. A seed fixes all but the timing.
 */
final class Nemesis {
  private static final int BACKLOG_VIEWS = 120_000;
  private static final int BACKLOG_SLICES = 10;
  private static final int HEAVY_USERS_EVENTS = 4_000;

  /** On both sides of the clients' timeouts, of a Redis failover and of a shard's lease. */
  private static final List<Integer> LASTING_MILLIS = List.of(1_000, 3_000, 4_500, 4_500, 9_000);

  final Faults faults;
  private final Rig rig;
  private final Scenario scenario;
  private final Random random;
  private final Map<String, Instance> nodes = new HashMap<>();
  private final long began = System.nanoTime();
  private boolean onCluster;
  private FakeClock clockOfB;
  private Pipeline reader;
  private Operator operator;

  Nemesis(Rig rig, Scenario scenario, long seed) {
    this.rig = rig;
    this.scenario = scenario;
    // The first draws of Random are alike for seeds that are close.
    random = new Random(new Random(seed).nextLong());
    faults = new Faults(rig, random);
    scenario.seed(seed);
    scenario.set("threads", "2");
    scenario.set("sink-interval", "500ms");
    scenario.set("kafka.session.timeout.ms", "4000");
    scenario.set("kafka.transaction.timeout.ms", Integer.toString(Faults.TRANSACTION_MILLIS));
    scenario.set("kafka.request.timeout.ms", "4000");
    // A dozen idle consumers would otherwise keep the brokers and proxies busy for half a core.
    scenario.set("kafka.fetch.max.wait.ms", "500");
  }

  /** Draws what the nodes run on, and with which settings. */
  void drawSetup() throws IOException {
    onCluster = random.nextInt(3) == 0 && Rig.HAS_REDIS;
    clockOfB = random.nextInt(3) == 0 ? new FakeClock(Folder.create(scenario.folder("t"))) : null;
    scenario.set("standby-replicas", any(List.of("0", "0", "1")));
    if (random.nextInt(4) > 0) {
      useShortTimeouts();
    }
  }

  /** A send or a commit that outlasts these is given up, with its outcome unknown. */
  void useShortTimeouts() {
    scenario.set("kafka.request.timeout.ms", "2000");
    scenario.set("kafka.delivery.timeout.ms", "3000");
    scenario.set("kafka.max.block.ms", any(List.of("2000", "6000")));
  }

  /** Returns once both nodes have shards and events flow. */
  void begin() throws IOException {
    scenario.until("every broker is up", rig.brokers::areAllUp);
    for (String node : Rig.NODES) {
      use(rig.addressesFor(node));
      boolean faked = clockOfB != null && node.equals("b");
      nodes.put(
          node, scenario.run(node, "processors,sink", faked ? clockOfB.environment() : Map.of()));
    }
    use(rig.addresses());
    scenario.unset("kafka.request.timeout.ms"); // The reader is patient.
    scenario.unset("kafka.delivery.timeout.ms");
    scenario.unset("kafka.fetch.max.wait.ms");
    nodes.values().forEach(Instance::awaitRunning);
    assertThat(node("b").output()).as("libfaketime is installed").doesNotContain("LD_PRELOAD");
    reader = scenario.begin();
    operator = new Operator(scenario, reader, random);
    nodes.values().forEach(node -> scenario.until("a node keeps facts", node::hasLocalState));
    say(
        "begun on %s, with %s standbys and %s timeouts"
            .formatted(
                onCluster ? "Redis Cluster" : "one " + rig.redis.kind(),
                "1".equals(scenario.setting("standby-replicas")) ? "1" : "no",
                scenario.setting("kafka.max.block.ms") == null ? "long" : "short"));
  }

  Instance node(String name) {
    return nodes.get(name);
  }

  /** A fault of Kafka, a rebalance, and some of the other parts. */
  List<Fault> draw() {
    String key = scenario.shards().get(random.nextInt(Scenario.LAYOUT.shards())).checkpoint();
    Fault ofA = faults.ofNode("a", node("a"));
    var others = new ArrayList<Fault>();
    others.add(onCluster ? faults.ofCluster(key) : faults.ofRedis());
    others.add(faults.ofMysql());
    others.add(random.nextInt(3) == 0 && !ofA.onlySlows() ? untilTakenOver(ofA) : ofA);
    others.add(faults.ofReplies());
    Collections.shuffle(others, random);
    var all = new ArrayList<>(others.subList(0, 2));
    all.add(faults.ofKafka());
    all.add(faults.ofGroups(scenario.namespace, node("b")));
    if (clockOfB != null) {
      all.add(faults.ofClock("b", clockOfB));
    }
    Collections.shuffle(all, random);
    return all;
  }

  Fault untilTakenOver(Fault fault) {
    return fault.until("events flow without it", scenario::awaitFlow);
  }

  /** Lets the faults overlap, and returns once all are over and events flow again. */
  void strike(List<Fault> round) {
    scenario.load().flowInBursts();
    Backlog backlog = buildBacklog();
    scenario.load().flowSteadily();
    backlog.release();
    Fault.pass(100 + random.nextInt(300)); // The threads are at work, and have committed nothing.
    int left = backlog.left(scenario.api());
    assertThat(left).as("the backlog").isPositive();
    say("%,d views of the backlog do not show yet".formatted(left));

    var running = new ArrayList<CompletableFuture<?>>();
    int start = 0;
    for (Fault fault : round) {
      running.add(after(start, fault, any(LASTING_MILLIS)));
      start += random.nextInt(1_000);
    }
    running.add(after(random.nextInt(2_000), operator.round(), 0));
    Fault.pass(start + Collections.max(LASTING_MILLIS));
    scenario.load().flowInBursts(); // What remains is to recover.
    CompletableFuture.allOf(running.toArray(CompletableFuture[]::new)).join();

    assertThatNodesLive();
    scenario.until("every broker is up", rig.brokers::areAllUp);
    if (onCluster) {
      rig.cluster().awaitWhole();
    }
    scenario.awaitFlow();
    say("events flow");
  }

  /** Both stores must equal the model, and the facts must add up and hold every input. */
  void judge() throws IOException {
    scenario.compare();
    say("both stores equal the model");
    operator.replayExports(random.nextInt());
    say("the exports change nothing");
    Pipeline.Run verify = reader.tally("verify", "--inputs");
    assertThat(verify.status()).as(verify.toString()).isEqualTo(Exit.DONE);
    assertThatNodesLive();
    say("verified; %d refusals by a producer".formatted(node("a").givenUp() + node("b").givenUp()));
  }

  /** Among its views are events of every type, and the heavy user's with their erase. */
  private Backlog buildBacklog() {
    Load load = scenario.load();
    var backlog = new Backlog(Kafka.at(rig.brokers.address(), scenario.namespace));
    scenario.closeLater(backlog);
    int erasedIn = random.nextInt(BACKLOG_SLICES);
    for (int slice = 0; slice < BACKLOG_SLICES; slice++) {
      backlog.add(BACKLOG_VIEWS / BACKLOG_SLICES);
      load.sendNext(200);
      if (slice == 0) {
        load.send(IntStream.range(0, HEAVY_USERS_EVENTS).mapToObj(n -> by("heavy", n)).toList());
      }
      if (slice == erasedIn) {
        load.send(List.of(Event.erase("heavy").at(second(HEAVY_USERS_EVENTS - 100))));
      }
    }
    load.expect(backlog.events());
    return backlog;
  }

  private void assertThatNodesLive() {
    nodes.forEach((name, node) -> assertThat(node.isAlive()).as("node %s lives", name).isTrue());
  }

  private void use(Map<String, String> addresses) {
    addresses.forEach(scenario::set);
    if (onCluster) {
      scenario.set("redis", rig.cluster().uri());
    }
  }

  private CompletableFuture<?> after(int startMillis, Fault fault, int millis) {
    return Rig.inThread(
        () -> {
          Fault.pass(startMillis);
          say(fault.name());
          try {
            fault.act().around(() -> Fault.pass(millis));
          } catch (Exception e) {
            throw new CompletionException(fault.name(), e);
          }
          say("  over: " + fault.name());
          return fault;
        });
  }

  /** Most are in one shard, where their erase takes several steps. Others touch the same items. */
  private static Event by(String user, int n) {
    String item = "i" + (30 + n / 10 % 100);
    Event event =
        switch (n % 10) {
          case 0 -> Event.like(user, item);
          case 1 -> Event.react(user, item, "like");
          case 2 -> Event.message(user, "abc", "hello");
          default -> Event.view(user, "abc");
        };
    return event.withId(user + "/" + n).at(second(n));
  }

  private static Instant second(int n) {
    return Instant.parse("2024-10-28T22:30:00Z").plusSeconds(n);
  }

  private <T> T any(List<T> from) {
    return from.get(random.nextInt(from.size()));
  }

  private void say(String what) {
    System.out.printf("FAULT %5.1f s  %s%n", (System.nanoTime() - began) / 1e9, what);
  }
}
