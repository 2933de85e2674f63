package io.tallystream.app.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tallystream.app.Node;
import io.tallystream.app.Pipeline;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.Event;
import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.Api.Reply;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.Question;
import io.tallystream.testkit.Questions;
import io.tallystream.testkit.RawProducer;
import io.tallystream.testkit.Seed;
import io.tallystream.testkit.TestServers;
import io.tallystream.topics.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.NewTopic;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class ResetAndDropTest {
  private static final ZoneId ZONE = AwkwardEvents.ZONE;

  @TempDir Path folder;

  @AutoClose private final Jedis redis = new Jedis(TestServers.redis());

  @Test
  void afterAResetTheNamespaceBehavesAsANewOne() throws IOException {
    try (var pipeline =
        Pipeline.startForTests(
            Map.of(
                "zone",
                ZONE.getId(),
                "sink-interval",
                "10ms",
                "queue.push.types",
                "like",
                "queue.push.quiet",
                "1h"))) {
      Api api = pipeline.api();
      Set<String> keysOfANewOne = keys(pipeline);
      List<Event> events = AwkwardEvents.generate(Seed.VALUE, 600, Instant.now());
      Path log =
          Files.writeString(
              folder.resolve("log.jsonl"),
              "{\"type\":\"like\",\"user\":\"u\",\"item\":\"i\",\"time\":\"2024-05-01\"}");
      try (var producer = producer(pipeline)) {
        producer.send(events);
      }
      run(pipeline, "replay", log.toString(), "--batch=spent");
      run(pipeline, "undo", "spent", "--yes");
      for (String scope : Model.SCOPES) {
        run(pipeline, "forget", scope, "--before=" + AwkwardEvents.HORIZONS.get(0), "--yes");
      }
      run(pipeline, "replay", log.toString(), "--batch=left-open");
      useWhatLiesOutsideTheFacts(api, "first");
      api.post(
          "/v1/events",
          "{\"type\":\"ban\",\"user\":\"ann\"} {\"type\":\"erase\",\"user\":\"ann\"}");

      assertThat(api.post("/v1/test/reset", "")).isEqualTo(new Reply(200, "{\"reset\":true}"));

      assertThat(keys(pipeline))
          .filteredOn(key -> !keysOfANewOne.contains(key))
          .allSatisfy(
              key -> {
                assertThat(redis.type(key)).as(key).isEqualTo("string");
                assertThat(redis.bitcount(key)).as(key).isZero();
              });
      var empty = new Model(List.of(), ZONE);
      new Checker(empty, Seed.VALUE).checkMysql(pipeline.setting("mysql"));
      for (Question question : Questions.about(new Model(events, ZONE), Seed.VALUE, 3)) {
        assertThat(Checker.difference(empty.answer(question), api.answer(question)))
            .as("%s, seed %d", question, Seed.VALUE)
            .isEmpty();
      }
      assertThat(api.read("/v1/status").toString())
          .contains("\"received\":0,\"rejected\":0", "\"batch\":null", "\"daily\":null");
      assertThat(api.read("/v1/rejects").get("rejects")).isEmpty();
      assertThat(api.read("/v1/days").get("last").isNull()).isTrue();
      run(pipeline, "verify", "--inputs");

      // Half of the same events: no old erase, ban, token or horizon may stand in their way.
      try (var producer = producer(pipeline)) {
        producer.send(events.subList(0, 300));
        producer.flush();
        pipeline.awaitShown();
        var checker = new Checker(producer.model(), Seed.VALUE);
        checker.checkRedisSample(api, 4);
        checker.checkMysql(pipeline.setting("mysql"));
      }
      run(pipeline, "replay", log.toString(), "--batch=spent");
      for (int round = 0; round < 3; round++) {
        long began = System.nanoTime();
        assertThat(api.post("/v1/test/reset", "").status()).isEqualTo(200);
        System.out.println("RESET ms " + (System.nanoTime() - began) / 1_000_000);
        useWhatLiesOutsideTheFacts(api, "round-" + round);
      }
    }
  }

  /** Each of these would go wrong a second time, but for a reset. */
  private static void useWhatLiesOutsideTheFacts(Api api, String item) {
    String likes =
        "{\"type\":\"like\",\"user\":\"ann\",\"item\":\"same\"} {\"type\":\"view\",\"item\":\"%s\"}";
    assertThat(
            api.post("/v1/events?wait=true", likes.formatted(item), "Idempotency-Key", "k")
                .status())
        .isEqualTo(200);
    assertThat(api.read("/v1/items?item=same").findValue("likes").asInt()).isEqualTo(1);
    assertThat(api.post("/v1/locks/acquire?name=l&lease=600", "").status()).isEqualTo(200);
    api.post("/v1/queues/own", "job");
    assertThat(api.read("/v1/queues/own").get("waiting").asInt()).isEqualTo(1);
    await()
        .until(
            () -> api.read("/v1/queues/push?limit=1000").findValuesAsText("item"),
            items -> item.equals("first") ? items.contains("same") : items.equals(List.of("same")));
  }

  @Test
  void onlyANodeForTestsHasTheReset() {
    assertThat(Pipeline.shared().api().post("/v1/test/reset", "").status()).isEqualTo(404);
  }

  @Test
  void aDropTakesAllOfANamespaceAndNothingElse() {
    try (var pipeline = Pipeline.start(Map.of("shards", "1", "queue.push.types", "like"));
        Admin admin = Kafka.at(TestServers.kafka(), pipeline.namespace()).admin()) {
      String name = pipeline.namespace().name();
      Kafka kafka = Kafka.at(TestServers.kafka(), pipeline.namespace());
      Jdbi mysql = Jdbi.create(pipeline.setting("mysql"));
      useWhatLiesOutsideTheFacts(pipeline.api(), "first");
      List<String> theirTopics = List.of(name + ".orders", name + "-b.likes");
      List<String> theirKeys = List.of(name + ":session:1", name + "-b:{0}:item:a");
      kafka.await(
          admin
              .createTopics(theirTopics.stream().map(it -> new NewTopic(it, 1, (short) 1)).toList())
              .all());
      theirKeys.forEach(key -> redis.set(key, "theirs"));
      mysql.useHandle(handle -> handle.execute("CREATE TABLE orders (id INT)"));
      String flag = "--namespace=" + name;

      assertThat(pipeline.tally("drop", flag, "--yes").err())
          .contains("still has nodes", name + ".processors");
      pipeline.whileStopped(
          () -> {
            var settings = new HashMap<>(Map.of("roles", "api", "port", "" + Ports.free()));
            Stream.of("kafka", "redis", "namespace")
                .forEach(it -> settings.put(it, pipeline.setting(it)));
            try (Node api = Node.start(Settings.of(settings))) {
              await()
                  .alias(api.toString())
                  .until(
                      () -> pipeline.tally("drop", flag).err().contains("group " + name + ".api"));
            }
            assertThat(pipeline.tally("drop", "--yes").err()).contains("with the flag --namespace");
            assertThat(pipeline.tally("drop", flag).err()).contains("add --yes");
            assertThat(pipeline.tally("drop", flag + "-b", "--yes").err())
                .contains("belongs to namespace " + name);

            assertThat(run(pipeline, "drop", flag, "--yes")).contains("9 topics");

            await()
                .untilAsserted(
                    () ->
                        assertThat(kafka.await(admin.listTopics().names()))
                            .filteredOn(topic -> topic.matches(name + "[.-].*"))
                            .hasSameElementsAs(theirTopics));
            assertThat(kafka.await(admin.listGroups().all()))
                .map(GroupListing::groupId)
                .noneMatch(id -> id.startsWith(name + "."));
            assertThat(redis.keys(name + "[-:]*")).hasSameElementsAs(theirKeys);
            List<String> tables =
                mysql.withHandle(handle -> handle.select("SHOW TABLES").mapTo(String.class).list());
            assertThat(tables).containsExactly("orders");
            assertThat(run(pipeline, "drop", flag, "--yes"))
                .contains("0 topics, 0 groups, 0 keys and 0 tables");
          });
      pipeline.awaitShown();
      useWhatLiesOutsideTheFacts(pipeline.api(), "again");
    }
  }

  private Set<String> keys(Pipeline pipeline) {
    Set<String> keys = redis.keys(pipeline.namespace() + ":*");
    keys.removeIf(key -> key.endsWith("{queue:push}:position"));
    return keys;
  }

  private static RawProducer producer(Pipeline pipeline) {
    return new RawProducer(pipeline.setting("kafka"), pipeline.namespace(), ZONE, Seed.VALUE);
  }

  private static String run(Pipeline pipeline, String... command) {
    Pipeline.Run run = pipeline.tally(command);
    assertThat(run.status()).as(run.toString()).isZero();
    return run.out();
  }
}
