package io.tallystream.app.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.Pipeline;
import io.tallystream.app.Pipeline.Run;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Input;
import io.tallystream.core.Rule;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.Seed;
import io.tallystream.topics.Kafka;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The move to another shard count that the manual describes, and then forgetting. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class MoveTest {
  private static final int SAMPLE = 8;
  private static final Instant NOON = Instant.parse("2024-06-01T12:00:00Z");

  @TempDir static Path folder;
  private static Pipeline from;
  private static Pipeline to;
  private static Model model;

  @BeforeAll
  static void start() {
    from = Pipeline.start(AwkwardEvents.ZONE);
    to = Pipeline.start(Map.of("zone", AwkwardEvents.ZONE.getId(), "shards", "2"));
  }

  @AfterAll
  static void stop() {
    from.close();
    to.close();
  }

  @Test
  @Order(1)
  void twoExportsAroundTheSwitchLoseAndDoubleNothing() throws IOException {
    List<Event> events = new ArrayList<>(AwkwardEvents.generate(Seed.VALUE, 900));
    int third = events.size() / 3;
    from.publish(events.subList(0, third));
    Event loose = viewWithoutAToken("loose");

    var flow = CompletableFuture.runAsync(() -> trickle(events.subList(third, 2 * third), from));
    copy();
    viewWithoutAToken("loose");
    flow.join();
    flow = CompletableFuture.runAsync(() -> trickle(events.subList(2 * third, events.size()), to));
    copy();
    flow.join();
    to.publish(events.stream().filter(MoveTest::isSafeToRepeat).toList());

    model = new Model(events, AwkwardEvents.ZONE).and(List.of(loose, loose));
    check();
  }

  @Test
  @Order(2)
  void anExportCanBeOfOneUserItemOrChannel() {
    viewWithoutAToken("p");
    from.publish(
        List.of(
            Event.like("eve", "p").at(NOON),
            Event.unlike("max", "q").at(NOON),
            Event.message("max", "room", "hi").withId("m").at(NOON)));

    assertThat(from.tally("export", "--user", "eve").out())
        .isEqualTo(
            "{\"type\":\"like\",\"user\":\"eve\",\"item\":\"p\",\"time\":\"2024-06-01T12:00:00.000Z\",\"exportBegins\":true,\"exportEnds\":1}\n");
    assertThat(from.tally("export", "--item", "p").out())
        .contains(
            "\"user\":\"eve\"", "\"day\":\"2024-06-01\",\"likes\":0,\"favorites\":0,\"views\":1")
        .doesNotContain("\"max\"");
    assertThat(from.tally("export", "--channel", "room").out())
        .contains("\"hi\"")
        .doesNotContain("\"eve\"");
    assertThat(from.tally("export", "--user", "a", "--item", "b").status()).isEqualTo(2);
  }

  @Test
  @Order(3)
  void anExportThatWasCutShortIsRefused() throws IOException {
    List<String> lines = from.tally("export", "--item", "p").out().lines().toList();
    Path cut = Files.write(folder.resolve("cut.jsonl"), lines.subList(0, lines.size() - 1));

    Run replay = from.tally("replay", cut.toString(), "--dry-run");

    assertThat(replay.status()).isEqualTo(1);
    assertThat(replay.err()).contains("export");
  }

  @Test
  @Order(4)
  void anExportAddsNoAnonymousViewsToItsOwnNamespace() throws IOException {
    for (int views = 0; views < 5; views++) {
      viewWithoutAToken("own");
    }
    String export = from.tally("export", "--item", "own").out();
    Path file = Files.writeString(folder.resolve("own.jsonl"), export);

    assertThat(export).contains("\"views\":5");
    assertThat(from.tally("replay", file.toString(), "--wait").status()).isZero();
    assertThat(from.api().read("/v1/items?item=own").at("/items/0/views").asInt()).isEqualTo(5);
  }

  @Test
  @Order(5)
  void horizonsNeedAYesAndSurviveARebuild() {
    LocalDate day = AwkwardEvents.HORIZONS.get(1);
    assertThat(to.tally("forget", "messages", "--before=" + day).err()).contains("--yes");
    assertThat(to.tally("forget", "hours", "--before=" + day, "--yes").status()).isEqualTo(2);
    assertThat(to.tally("forget", "daily", "--before=2999-01-01", "--yes").status()).isEqualTo(2);

    for (String scope : Model.SCOPES) {
      assertThat(to.tally("forget", scope, "--before=" + day, "--yes", "--wait").status()).isZero();
      model = model.forgetting(scope, day);
    }
    to.publish(List.of(Event.view("late", "p").at(Instant.parse("2020-01-01T00:00:00Z"))));
    assertThat(to.tally("rebuild", "redis").status()).isZero();

    check();
    assertThat(to.tally("rejects").out()).contains("before the horizon of view-tokens");
    assertThat(to.tally("export", "--item", "p").err()).contains("forget daily --before " + day);
  }

  private static void copy() throws IOException {
    Run export = from.tally("export");
    assertThat(export.status()).as(export.err()).isZero();
    Path file = Files.writeString(folder.resolve("export.jsonl"), export.out());
    Run replay = to.tally("replay", file.toString(), "--wait");
    assertThat(replay.status()).as(replay.toString()).isZero();
  }

  /** The publisher would give it one. */
  private static Event viewWithoutAToken(String item) {
    Event view = Event.view(null, item).at(NOON);
    Kafka kafka = Kafka.at(from.setting("kafka"), from.namespace());
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(kafka.settingsOver(Map.of()), bytes, bytes)) {
      kafka.await(
          producer.send(
              new ProducerRecord<>(from.namespace().topic(Input.VIEWS), EventJson.write(view))));
    }
    return view;
  }

  private static void trickle(List<Event> events, Pipeline into) {
    into.publish(events.subList(0, events.size() / 2));
    into.publish(events.subList(events.size() / 2, events.size()));
  }

  private static boolean isSafeToRepeat(Event event) {
    return event.id() != null || !event.type().rule().has(Rule.Trait.COUNTS_BY_ID);
  }

  private static void check() {
    var checker = new Checker(model, Seed.VALUE);
    checker.checkRedisSample(to.api(), SAMPLE);
    checker.checkMysql(to.setting("mysql"));
    Run verify = to.tally("verify");
    assertThat(verify.status()).as(verify.toString()).isZero();
  }
}
