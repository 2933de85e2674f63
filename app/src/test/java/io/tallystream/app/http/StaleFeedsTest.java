package io.tallystream.app.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.core.Layout;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.query.StoreUnavailableException;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.items.NamedMeasure;
import io.tallystream.sink.StaleFeeds;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.Api.Reply;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.Question;
import io.tallystream.testkit.Questions;
import io.tallystream.testkit.RawProducer;
import io.tallystream.testkit.Seed;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

/** Feeds and publishing while Redis, which is this class's own, is emptied, frozen or full. */
class StaleFeedsTest {
  private static final String FEED =
      "/v1/items?item=hot&user=fan&with=about,reactions,likers,messages,votes,counts";
  private static final String STALE_FEED = FEED + "&stale=ok";
  private static final int SHARDS = 3;

  private static LocalRedis server;
  private static Jedis redis;
  private static Pipeline pipeline;
  private static Api api;
  private static Jdbi mysql;
  private static Model model;

  @BeforeAll
  static void start(@TempDir Path folder) {
    assumeTrue(LocalServers.areAvailable(), "Redis cannot be had on this machine");
    server = LocalRedis.start(folder, Ports.free(), "appendonly no");
    redis = new Jedis(server.uri());
    // The other clients' calls time out as soon, which keeps a freeze short.
    pipeline =
        Pipeline.start(
            Map.of("redis", server.uri() + "?timeout-ms=1500", "zone", AwkwardEvents.ZONE.getId()));
    api = pipeline.api();
    mysql = Jdbi.create(pipeline.setting("mysql"));
    Instant then = Instant.parse("2024-05-01T12:00:00Z");
    try (var producer =
        new RawProducer(
            pipeline.setting("kafka"), pipeline.namespace(), AwkwardEvents.ZONE, Seed.VALUE)) {
      producer.send(AwkwardEvents.generate(Seed.VALUE, 1_500, Instant.now()));
      for (String user : List.of("fan", "troll")) {
        producer.send(
            List.of(
                Event.like(user, "hot").at(then), Event.vote(user, "hot", "stars", 4).at(then)));
      }
      producer.send(
          IntStream.range(0, 2_000)
              .mapToObj(i -> Event.like("u" + i % 1_999, "busy").at(then.plusSeconds(i / 2)))
              .toList());
      producer.send(List.of(Event.ban("troll").at(then)));
      producer.flush();
      model = producer.model();
    }
  }

  @BeforeEach
  void awaitBothStores() {
    pipeline.awaitShown();
    await()
        .until(
            () ->
                api.get(FEED).status() == 200
                    && !api.read(STALE_FEED).toString().contains("stale"));
  }

  @AfterAll
  static void stop() {
    if (pipeline != null) {
      pipeline.close();
      redis.close();
      server.kill();
    }
  }

  @Test
  void whileRedisIsFrozenMysqlGivesTheModelsAnswersAndEventsAreTaken() throws Exception {
    signal("STOP");
    try {
      for (Question question : Questions.about(model, Seed.VALUE, 12)) {
        if (question.route().equals("/v1/items")) {
          checkStale(question);
        }
      }
      checkStale(Question.of(FEED + "&item=busy&item=hot"));
      assertThat(checkStale(Question.of(FEED.replace("fan", "troll"))).toString())
          .contains("\"likes\":1")
          .doesNotContain("liked", "favorited", "reacted", "voted");

      assertThat(api.get("/health/writes").status()).isEqualTo(200);
      checkPublishing("timed out");
    } finally {
      signal("CONT");
    }
  }

  @Test
  void whileRedisIsFullOnlyAnIdempotencyKeyIsRefused() {
    redis.configSet("maxmemory", "1");
    try {
      checkPublishing("OOM");
    } finally {
      redis.configSet("maxmemory", "0");
    }
  }

  @Test
  void noFeedFailsAfterAFlushUnderLoad() throws Exception {
    var stop = new AtomicBoolean();
    var stale = new AtomicInteger();
    JsonNode expected = model.answer(Question.of(FEED));
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      List<Future<?>> load = new ArrayList<>();
      for (int thread = 0; thread < 12; thread++) {
        load.add(
            threads.submit(
                () -> {
                  while (!stop.get()) {
                    JsonNode feed = api.read(STALE_FEED);
                    assertThat(Checker.difference(expected, feed)).isEmpty();
                    stale.addAndGet(feed.findValues("stale").size());
                  }
                }));
      }
      redis.flushAll();
      // The sink goes on under the flood, or this wait would not end.
      pipeline.publish(
          IntStream.range(0, 500).mapToObj(i -> Event.like("crowd-" + i, "elsewhere")).toList());
      stop.set(true);
      for (Future<?> each : load) {
        each.get();
      }
    } finally {
      stop.set(true);
      threads.shutdown();
    }
    assertThat(stale).hasPositiveValue();
  }

  @Test
  void onlyTheItemsOfAShardThatIsNotReadyAreStale() {
    var layout = new Layout(SHARDS, AwkwardEvents.ZONE);
    List<String> items = IntStream.range(0, 12).mapToObj(i -> "item-" + i).toList();
    pipeline.whileStopped(
        () -> {
          redis.del(new ShardKeys(pipeline.namespace(), 1).checkpoint());
          try (var feeds =
              StaleFeeds.open(
                  pipeline.setting("redis"), pipeline.setting("mysql"), pipeline.namespace())) {
            Supplier<CompletableFuture<List<StaleFeeds.Entry>>> feed =
                () -> feeds.feed("fan", items, Set.of(), Set.of(NamedMeasure.VOTES));
            assertThat(feed.get().join())
                .map(StaleFeeds.Entry::stale)
                .contains(true, false)
                .isEqualTo(items.stream().map(item -> layout.shardOf(item) == 1).toList());

            execute(
                "UPDATE tallystream_checkpoints SET projected = REPLACE(projected, 'ballots,', '')");
            assertThatThrownBy(feed.get()::join)
                .hasCauseInstanceOf(StoreUnavailableException.class)
                .hasMessageContaining("yet to fill in");
            assertThat(feeds.feed("fan", items, Set.of(), Set.of()).join()).hasSameSizeAs(items);

            execute("UPDATE tallystream_checkpoints SET phase = 'filling' WHERE shard = 1");
            assertThatThrownBy(feed.get()::join)
                .hasMessageContaining("shard 1 is being rebuilt in MySQL");
          }
        });
  }

  @Test
  void whenMysqlHangsOrIsNotWholeEitherTheReplyIs503() throws Exception {
    signal("STOP");
    try {
      api.read(STALE_FEED);
      try (Handle other = mysql.open()) {
        other.execute("LOCK TABLES item_sums WRITE");
        assertThat(api.get(STALE_FEED))
            .returns(503, Reply::status)
            .extracting(Reply::body)
            .asString()
            .contains("has not answered in 3 s");
      }
      execute("TRUNCATE item_stats");
      Reply reply = api.get(STALE_FEED);
      // The sink may have filled it again already, but no reply shows the empty table.
      assertThat(reply.body())
          .containsPattern(reply.status() == 503 ? "MySQL cannot answer either" : "\"likes\":1");
    } finally {
      signal("CONT");
    }
  }

  @Test
  void aPopularItemCostsMysqlAFewRows() {
    try (Handle handle = mysql.open()) {
      Supplier<Long> rowsRead =
          () ->
              handle
                  .select("SHOW SESSION STATUS LIKE 'Handler_read%'")
                  .map((row, context) -> row.getLong(2))
                  .stream()
                  .reduce(0L, Long::sum);
      int shard = new Layout(SHARDS, AwkwardEvents.ZONE).shardOf("busy");
      String sql = ClasspathSqlLocator.removingComments().locate("io.tallystream.sink.feed.likers");
      long before = rowsRead.get();
      assertThat(handle.select(sql, shard, "busy", shard, "busy").mapToMap().list()).hasSize(3);
      assertThat(rowsRead.get() - before).isLessThan(100);
    }
  }

  private static JsonNode checkStale(Question question) {
    JsonNode expected = model.answer(question);
    boolean banned =
        question.has("user")
            && model
                .answer(Question.of("/v1/users").with("user", question.get("user")))
                .findValue("banned")
                .asBoolean();
    for (JsonNode item : expected.get("items")) {
      ((ObjectNode) item)
          .put("stale", true)
          .remove(banned ? List.of("liked", "favorited", "reacted", "voted") : List.of());
    }
    JsonNode reply = api.read(question.with("stale", "ok").toString());
    assertThat(Checker.difference(expected, reply))
        .as("%s, seed %d", question, Seed.VALUE)
        .isEmpty();
    return reply;
  }

  private static void checkPublishing(String cause) {
    String view = "{\"type\":\"view\",\"item\":\"meanwhile\"}";
    assertThat(api.post("/v1/events", view).status()).isEqualTo(202);
    Reply keyed = api.post("/v1/events", view, "Idempotency-Key", cause);
    assertThat(keyed.status()).isEqualTo(503);
    assertThat(keyed.body())
        .contains(
            "Idempotency-Key is kept in Redis", cause, "no event was sent", "own id and time");
  }

  private static void execute(String sql) {
    mysql.useHandle(handle -> handle.execute(sql));
  }

  private static void signal(String name) throws IOException, InterruptedException {
    assertThat(
            new ProcessBuilder("sh", "-c", "kill -s " + name + " " + server.pid())
                .start()
                .waitFor())
        .isZero();
  }
}
