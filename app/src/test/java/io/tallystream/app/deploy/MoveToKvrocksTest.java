package io.tallystream.app.deploy;

import static io.tallystream.testkit.AwkwardEvents.ZONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.Ports;
import io.tallystream.local.RedisKind;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.locks.Locks;
import io.tallystream.query.queues.Job;
import io.tallystream.query.queues.JobQueue;
import io.tallystream.query.queues.Queues;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.RawProducer;
import io.tallystream.testkit.Seed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The steps of docs/kvrocks.md, while events flow and every node in service is read. */
@EnabledIfSystemProperty(
    named = "tally.full",
    matches = "true",
    disabledReason = "runs with .ci/full")
class MoveToKvrocksTest {
  private static final Duration LEASE = Duration.ofMinutes(10);
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @TempDir Path folder;

  /** Publishes likes of one item, and reads that item's feed from each node that it has. */
  private static final class Traffic {
    final List<Api> nodes = new ArrayList<>();
    final AtomicInteger likes = new AtomicInteger();
    final CompletableFuture<Void> ended;

    Traffic(Api first, RawProducer producer) {
      nodes.add(first);
      ended = CompletableFuture.runAsync(() -> run(producer), work -> new Thread(work).start());
    }

    private void run(RawProducer producer) {
      while (step(producer)) {
        LockSupport.parkNanos(Duration.ofMillis(30).toNanos());
      }
    }

    private synchronized boolean step(RawProducer producer) {
      producer.send(
          List.of(
              Event.like("fan" + likes.get(), "moving").at(Instant.parse("2024-10-28T12:00:00Z"))));
      producer.flush();
      likes.incrementAndGet();
      nodes.forEach(Traffic::likesAt);
      return !nodes.isEmpty();
    }

    static int likesAt(Api node) {
      return node.read("/v1/items?item=moving&user=fan0&with=about,likers")
          .at("/items/0/likes")
          .asInt();
    }

    /** Sends reads to these from now on, and waits until each shows a like that is yet to come. */
    void leadTo(Api... inService) {
      synchronized (this) {
        nodes.clear();
        nodes.addAll(List.of(inService));
      }
      int soFar = likes.get();
      await()
          .atMost(PATIENCE)
          .until(
              () ->
                  ended.isDone() || Stream.of(inService).allMatch(it -> likesAt(it) > soFar + 10));
      if (ended.isDone() || inService.length == 0) {
        ended.join();
      }
    }
  }

  @Test
  void noReadFailsAndOpenJobsFromEventsComeAgain() throws Exception {
    try (var redis = LocalRedis.start(folder.resolve("redis"), Ports.free());
        var kvrocks =
            LocalRedis.start(RedisKind.KVROCKS, folder.resolve("kvrocks"), Ports.free())) {
      move(redis.uri().toString(), kvrocks.uri().toString());
    }
  }

  private void move(String redis, String kvrocks) throws Exception {
    var settings =
        new HashMap<>(Map.of("redis", redis, "zone", ZONE.getId(), "queue.posts.types", "message"));
    Pipeline old = Pipeline.start(settings);
    Stream.of("kafka", "mysql", "namespace", "shards")
        .forEach(name -> settings.put(name, old.setting(name)));
    try (var producer = new RawProducer(old.setting("kafka"), old.namespace(), ZONE, Seed.VALUE);
        var oldQueues = Queues.open(redis, old.namespace());
        var newQueues = Queues.open(kvrocks, old.namespace());
        var oldLocks = Locks.open(redis, old.namespace());
        var newLocks = Locks.open(kvrocks, old.namespace())) {
      producer.send(AwkwardEvents.generate(Seed.VALUE, 1_500, Instant.now()));
      producer.send(
          IntStream.range(0, 5)
              .mapToObj(i -> Event.message("mover", "van", "box").withId("m" + i).at(Instant.now()))
              .toList());
      producer.flush();
      old.awaitShown();
      JobQueue fed = oldQueues.named("posts");
      await().atMost(PATIENCE).until(() -> fed.size().waiting() > 3);
      Job settled = fed.take(LEASE).orElseThrow();
      fed.ack(settled.receipt());
      Job taken = fed.take(LEASE).orElseThrow();
      oldQueues.named("mail").push("welcome");
      long fence = oldLocks.tryAcquire("report", LEASE).orElseThrow().fence();
      var traffic = new Traffic(old.api(), producer);

      Pipeline fresh;
      try (var filling = mirror(old, kvrocks);
          var keeping = mirror(old, redis)) {
        filling.awaitOutput("has caught up");
        keeping.awaitOutput("has caught up");
        settings.put("redis", kvrocks);
        fresh = new Pipeline(settings);
        traffic.leadTo(old.api(), fresh.api());
        await()
            .atMost(PATIENCE)
            .until(() -> keeping.process().isAlive() && holdsAShard(old, redis, keeping));
        traffic.leadTo(old.api(), fresh.api());
        traffic.leadTo(fresh.api());
        old.close();
        traffic.leadTo(fresh.api());
        filling.pressCtrlC();
        assertThat(filling.exitStatus()).isEqualTo(130);
        assertThat(filling.output()).doesNotContain("WARN", "refused a write");
      }

      try (fresh) {
        traffic.leadTo(fresh.api());
        traffic.leadTo();
        fresh.awaitShown();
        new Checker(producer.model(), Seed.VALUE).checkRedisSample(fresh.api(), 200);
        assertThat(fresh.tally("verify").status()).isZero();

        List<String> open = new ArrayList<>(List.of(taken.body()));
        open.addAll(fed.peek(1_000));
        JobQueue fedAgain = newQueues.named("posts");
        await()
            .atMost(PATIENCE)
            .untilAsserted(
                () -> assertThat(fedAgain.peek(1_000)).startsWith(open.toArray(String[]::new)));
        assertThat(fedAgain.ack(taken.receipt())).isFalse();
        assertThat(newQueues.named("mail").peek(1)).isEmpty();
        assertThat(oldQueues.named("mail").peek(1)).containsExactly("welcome");
        assertThat(newLocks.tryAcquire("report", LEASE).orElseThrow().fence()).isGreaterThan(fence);
      }
    }
  }

  /** Whether the new node has been given a shard, which the mirror then writes to Redis. */
  private static boolean holdsAShard(Pipeline old, String uri, Launched mirror) {
    try (var redis = Redis.open(uri)) {
      return IntStream.range(0, Integer.parseInt(old.setting("shards")))
          .mapToObj(shard -> new ShardKeys(old.namespace(), shard).lock())
          .map(lock -> String.valueOf(redis.<String>call(jedis -> jedis.get(lock))))
          .anyMatch(holder -> holder.contains(Long.toString(mirror.process().pid())));
    }
  }

  private Launched mirror(Pipeline node, String into) throws IOException {
    var variables =
        Map.of("TALLY_KAFKA", node.setting("kafka"), "TALLY_NAMESPACE", node.setting("namespace"));
    return Launched.in(folder, variables, "mirror", "--redis=" + into);
  }
}
