package io.tallystream.app.repair;

import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.tallystream.app.Pipeline;
import io.tallystream.app.Pipeline.Run;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Kind;
import io.tallystream.core.Layout;
import io.tallystream.core.Measure;
import io.tallystream.core.Namespace;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ScoreFacts.ScoreKey;
import io.tallystream.ingest.Publisher;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.TestServers;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.TopicPlan;
import io.tallystream.topics.Topics;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class RepairTest {
  private static final String CLEAN =
      "facts: no differences\nredis: no differences\nmysql: no differences\n";
  private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");

  private static Pipeline pipeline;
  private static Redis redis;
  private static Jdbi mysql;
  private static Layout layout;

  @BeforeAll
  static void start() {
    pipeline = Pipeline.start(AwkwardEvents.ZONE);
    redis = Redis.open(pipeline.setting("redis"));
    mysql = Jdbi.create(pipeline.setting("mysql"));
    layout = new Layout(Integer.parseInt(pipeline.setting("shards")), AwkwardEvents.ZONE);
    List<Event> events = new ArrayList<>(AwkwardEvents.generate(7, 1_000));
    events.add(Event.like("ann", "post").at(NOON));
    events.add(Event.view("ann", "post").at(NOON));
    events.add(Event.login("ann").at(NOON));
    events.addAll(longHistory("reader"));
    pipeline.publish(events);
  }

  @AfterAll
  static void stop() {
    redis.close();
    pipeline.close();
  }

  @Test
  void eachKindOfDamageIsNamedAndRepaired() {
    int shard = layout.shardOf("post");
    ShardKeys keys = keys(shard);
    String bitmap = keys(layout.shardOf("ann")).active(LocalDate.parse("2026-03-01"), 0);
    String newest = redis.call(jedis -> jedis.zpopmax(keys(0).viewHistory("reader")).getElement());
    redis.call(jedis -> jedis.del(keys.reactors(Kind.LIKE, "post")));
    redis.call(jedis -> jedis.hset(keys.item("post"), "views", "41"));
    redis.call(
        jedis ->
            jedis.zadd(keys.top(Measure.LIKES.label(), ShardKeys.ALL_TIME), 2.5, "ghost\u001B"));
    redis.call(jedis -> jedis.set(keys.history(Kind.LIKE, "ann"), "text"));
    redis.call(jedis -> jedis.setbit(bitmap, 60_001, true));
    redis.call(jedis -> jedis.setbit(keys.active(LocalDate.parse("1999-01-01"), 0), 9, false));
    mysql.useHandle(
        sql -> {
          sql.execute("UPDATE item_stats SET likes = 9 WHERE item_id = 'post'");
          sql.execute("UPDATE reactions SET shard = ? WHERE item_id = 'post'", (shard + 1) % 3);
          sql.execute("INSERT INTO channel_stats VALUES ('stray', 1, 77)");
        });

    Run found = pipeline.tally("verify");

    assertThat(found.status()).as(found.err()).isEqualTo(3);
    assertThat(found.out())
        .contains(
            "missing zset \"%s\" at \"%s\"".formatted(keys(0).viewHistory("reader"), newest),
            "missing set \"%s\" at \"ann\"".formatted(keys.reactors(Kind.LIKE, "post")),
            "wrong hash \"%s\" at \"views\": is \"41\", should be \"1\""
                .formatted(keys.item("post")),
            "extra zset \"%s\" at \"ghost\\u001B\": is \"2.5\""
                .formatted(keys.top(Measure.LIKES.label(), ShardKeys.ALL_TIME)),
            "like:history:ann\" at \"post\": the key is a string",
            "extra bitmap \"%s\" at \"60001\"".formatted(bitmap),
            "redis: 7 differences",
            "wrong row item_stats (item_id=\"post\"): is (likes=9 ",
            "shard %d: missing row reactions (item_id=\"post\"".formatted(shard),
            "shard %d: extra row reactions (item_id=\"post\"".formatted((shard + 1) % 3),
            "mysql shard 77: extra shard",
            "mysql: 4 differences");

    Run repaired = pipeline.tally("verify", "--repair");
    assertThat(repaired.status()).as(repaired.toString()).isZero();
    assertThat(pipeline.tally("verify").out()).isEqualTo(CLEAN);
  }

  @Test
  void underAFlowWithErasesOnlyTheRealDifferenceIsFound() {
    var stop = new AtomicBoolean();
    var flow = CompletableFuture.runAsync(() -> flow(stop));
    String likers = keys(layout.shardOf("busy")).reactors(Kind.LIKE, "busy");
    try {
      await()
          .atMost(Duration.ofMinutes(1))
          .until(() -> redis.call(jedis -> jedis.sismember(likers, "fan0")));
      assertThat(pipeline.tally("verify").out()).isEqualTo(CLEAN);

      redis.call(jedis -> jedis.srem(likers, "fan0"));
      assertThat(pipeline.tally("verify").out())
          .contains("at \"fan0\"", "redis: 1 difference in", "mysql: no differences");
    } finally {
      stop.set(true);
      flow.join();
      redis.call(jedis -> jedis.sadd(likers, "fan0"));
      pipeline.awaitShown();
    }
  }

  @Test
  void aTotalThatIsWrongInTheFactsIsNamedAndMendedWhileEventsFlow() {
    pipeline.publish(List.of(Event.like("spoiler", "spoilt").at(NOON)));
    pipeline.whileStopped(
        () ->
            writeFact(
                ITEM_TOTALS.fact(ScoreKey.of("spoilt"), Score.plain(Counts.of(7, 0, 0, 0))),
                "spoilt"));
    pipeline.awaitShown();
    assertThat(pipeline.api().read("/v1/items?item=spoilt").at("/items/0/likes").asInt())
        .isEqualTo(7);

    var likes = new AtomicInteger(1);
    Run repaired = whileLiking("spoilt", likes, "verify", "--repair");

    assertThat(repaired.status()).as(repaired.toString()).isZero();
    assertThat(repaired.out()).contains("wrong item \"spoilt\"", "facts: 1 difference");
    assertThat(pipeline.api().read("/v1/items?item=spoilt").at("/items/0/likes").asInt())
        .isEqualTo(likes.get());
  }

  @Test
  void eventsThatTheProcessorsPassedOverAreNamedAndAppliedWhileEventsFlow() {
    pipeline.whileStopped(
        () -> publishUnseen(Event.like("lost", "leaky"), Event.view("lost", "leaky").withId("t")));
    Run found = pipeline.tally("verify", "--inputs");
    assertThat(found.status()).isEqualTo(3);
    assertThat(found.out())
        .contains("{\"type\":\"like\",\"user\":\"lost\"", ".views partition", "inputs: 2 missing")
        .endsWith(CLEAN);

    var likes = new AtomicInteger(1);
    Run repaired = whileLiking("leaky", likes, "verify", "--inputs", "--repair");

    assertThat(repaired.status()).as(repaired.toString()).isZero();
    JsonNode item = pipeline.api().read("/v1/items?item=leaky").at("/items/0");
    assertThat(item.get("likes").asInt()).isEqualTo(likes.get());
    assertThat(item.get("views").asInt()).isEqualTo(1);
  }

  /** Publishes events, and commits the processors' offsets past them. */
  private static void publishUnseen(Event... events) {
    Kafka kafka = Kafka.at(pipeline.setting("kafka"), pipeline.namespace());
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(kafka.settingsOver(Map.of()), bytes, bytes);
        Admin admin = kafka.admin()) {
      for (Event event : events) {
        var at =
            kafka.await(
                producer.send(
                    new ProducerRecord<>(
                        kafka.namespace().topic(event.type().input()), EventJson.write(event))));
        var past =
            Map.of(
                new TopicPartition(at.topic(), at.partition()),
                new OffsetAndMetadata(at.offset() + 1));
        await()
            .atMost(Duration.ofMinutes(1))
            .ignoreExceptions()
            .untilAsserted(
                () -> admin.alterConsumerGroupOffsets(kafka.applicationId(), past).all().get());
      }
    }
  }

  /** Runs a command while ever more users like an item. */
  private static Run whileLiking(String item, AtomicInteger likes, String... command) {
    var stop = new AtomicBoolean();
    var flow =
        CompletableFuture.runAsync(
            () -> {
              while (!stop.get()) {
                String like =
                    "{\"type\":\"like\",\"item\":\"%s\",\"user\":%d}"
                        .formatted(item, likes.incrementAndGet());
                assertThat(pipeline.api().post("/v1/events?wait=true", like).status())
                    .isIn(200, 202);
              }
            });
    Run run = pipeline.tally(command);
    stop.set(true);
    flow.join();
    pipeline.awaitShown();
    return run;
  }

  private static void writeFact(Fact fact, String subject) {
    Kafka kafka = Kafka.at(pipeline.setting("kafka"), pipeline.namespace());
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(kafka.settingsOver(Map.of()), bytes, bytes)) {
      kafka.await(
          producer.send(
              new ProducerRecord<>(
                  kafka.factsTopic(), layout.shardOf(subject), fact.key(), fact.value())));
    }
  }

  @Test
  void rebuildClearsStraysAndLeftoverShards() {
    String[] strays = IntStream.range(0, 150).mapToObj(n -> "stray" + n).toArray(String[]::new);
    redis.call(jedis -> jedis.sadd(keys(0).reactors(Kind.LIKE, "none"), strays));
    redis.call(jedis -> jedis.hset(keys(3).checkpoint(), jedis.hgetAll(keys(0).checkpoint())));
    redis.call(jedis -> jedis.hset(keys(3).item("old"), "likes", "1"));
    assertThat(pipeline.tally("verify").out().lines())
        .hasSize(103)
        .contains("redis: 151 differences in shards [0, 3]; the first 100 are named");

    assertThat(pipeline.tally("rebuild", "redis").out()).isEqualTo("redis is rebuilt\n");

    Set<String> left = redis.call(jedis -> jedis.keys(keys(3).prefix() + "*"));
    assertThat(left).isEmpty();
    assertThat(pipeline.tally("verify").out()).isEqualTo(CLEAN);
  }

  @Test
  void rebuildSaysWhenNoProjectionIsRunning() {
    Namespace idle = TestServers.newNamespace();
    Topics.prepare(
        TopicPlan.of(Kafka.at(TestServers.kafka(), idle)), Optional.of(1), Optional.empty());

    Run run =
        pipeline.tally(
            "rebuild", "mysql", "--namespace=" + idle, "--mysql=" + TestServers.newDatabase());

    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("no projection is running", "the role sink");
  }

  /** Likes of one item, and users whose trimmed histories are erased a few rounds later. */
  private static void flow(AtomicBoolean stop) {
    try (var publisher =
        Publisher.builder(pipeline.setting("kafka"))
            .namespace(pipeline.setting("namespace"))
            .timeout(Duration.ofMinutes(1))
            .build()) {
      for (int round = 0; !stop.get(); round++) {
        publisher.publish(Event.like("fan" + round, "busy")).join();
        publisher.publish(Event.login("guest" + round)).join();
        if (round % 10 == 0) {
          publisher.publish(longHistory("guest" + round)).join();
          publisher.publish(Event.erase("guest" + (round - 30))).join();
        }
      }
    }
  }

  /** More views in shard 0 than a history keeps, with times that tie. */
  private static List<Event> longHistory(String user) {
    return IntStream.iterate(0, n -> n + 1)
        .filter(n -> layout.shardOf("page" + n) == 0)
        .limit(130)
        .mapToObj(n -> Event.view(user, "page" + n).at(NOON.plusSeconds(n % 7)))
        .toList();
  }

  private static ShardKeys keys(int shard) {
    return new ShardKeys(pipeline.namespace(), shard);
  }
}
