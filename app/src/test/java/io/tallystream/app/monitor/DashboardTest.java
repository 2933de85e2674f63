package io.tallystream.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.core.Input;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.testkit.TestServers;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import redis.clients.jedis.Jedis;

/** One browser and one pipeline. Its data grows from nothing, to a log of 2004, to today's. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=document.title='broken'>&amp;";
  private static final Instant OLD = Instant.parse("2004-05-03T12:00:00Z");

  private static Browser browser;
  private static Front front;
  private static Pipeline pipeline;
  private static boolean filled;

  @BeforeAll
  static void start() throws IOException {
    browser = Browser.shared();
    front = new Front();
    pipeline = Pipeline.start(ZoneOffset.UTC);
  }

  @AfterAll
  static void stop() throws Exception {
    if (browser != null) {
      browser.leave();
    }
    for (AutoCloseable each : new AutoCloseable[] {front, pipeline}) {
      if (each != null) {
        each.close();
      }
    }
  }

  @BeforeEach
  void mend() {
    front.passTo(pipeline.api().port());
  }

  @Test
  @Order(1)
  void withoutDataItGivesAFirstStep() throws IOException {
    browser.open(front.port(), "");
    browser.awaitText("#first", Dashboard.firstStep(url()), "tally replay");
    browser.awaitText("body", "Up to date", "No likes", "No logins", "No record has been");
    assertThat(browser.text("#user")).contains("Type an id").doesNotContain("0");
    browser.photograph("empty");
  }

  @Test
  @Order(2)
  void itGoesToAnOldLogAndOneRangeDrivesEveryPanel() {
    browser.open(front.port(), "item=early&user=old");
    Instant later = OLD.plus(Duration.ofDays(70));
    pipeline.publish(
        List.of(
            Event.login("old").at(OLD),
            Event.view("old", "early").at(OLD),
            Event.like("old", "early").at(OLD),
            Event.login("young").at(later),
            Event.like("young", "late").at(later)));
    browser.reload();
    browser.awaitText("#dates", "ends on 2004-07-12");
    browser.awaitText("#top", "late");
    browser.awaitText("#active", "1 active in the day of 2004-07-12");
    browser.awaitText("#days", "Nothing on these days");
    assertThat(browser.text("#top") + browser.text("#first")).doesNotContain("early", "curl");

    browser.click("#span button:nth-child(2)");
    browser.awaitText("#top", "early", "late");
    browser.awaitText("#retention", "2004-05-03 1");
    browser.awaitText("#days", "favorites");
    browser.await("document.querySelector('.calendar .on')?.title", "2004-05-03");
  }

  @Test
  @Order(3)
  void theDatesFollowATrackThatGoesOnAfterTheLastLogin() {
    pipeline.publish(
        IntStream.range(200, 205)
            .mapToObj(day -> Event.checkin("old", "daily").at(OLD.plus(Duration.ofDays(day))))
            .toList());
    browser.open(front.port(), "user=old");
    browser.awaitText("#dates", "ends on 2004-07-12");
    browser.enter("track", "daily");
    browser.awaitText("#user", "5 in a row on 2004-11-23");
    browser.awaitText("#dates", "ends on 2004-11-23");
  }

  @Test
  @Order(4)
  void anOldLogIsFoundBehindALikeOfToday() throws IOException {
    pipeline.publish(List.of(Event.like("ada", "post-1")));
    browser.open(front.port(), "by=views&item=early");
    browser.awaitText("#active", "No logins on these days", "last day with data, 2004-07-12");
    browser.awaitText("#retention", "last day with data, 2004-07-12");
    browser.awaitText("#top", "last day with data, 2004-05-03");
    browser.awaitText("#days", "last day with data, 2004-05-03");
    browser.photograph("old-log");
    browser.click("#active .note button");
    browser.awaitText("#active", "1 active in the day of 2004-07-12");
    assertThat(browser.text("#active")).doesNotContain("so far");

    browser.open(front.port(), "cohort=month");
    browser.awaitText("#span", "ends on " + today());
    browser.click("#span button:last-child");
    browser.awaitText("#top", "early", "post-1");
    browser.awaitText("#retention", "2004-05-01 1", "2004-07-01 1");
    assertThat(browser.value("from")).isEqualTo("2004-05-03");
    assertThat(browser.text("#retention")).doesNotContain("longer period", "*");
    browser.photograph("all-data");
  }

  @Test
  void aUserAChannelAndAnItemAreShownWholeWithMarkupAsText() throws IOException {
    fill();
    browser.errors();
    browser.open(
        front.port(), "user=ann&item=" + URLEncoder.encode(MARKUP, StandardCharsets.UTF_8));
    browser.awaitText("#item", MARKUP, "1 like\n", "Owner bob", "Tags art", "Reactions wow 1");
    browser.awaitText("#days", "views");
    browser.awaitText("#user", "2 active days", "Last active " + today(), "1 unread in the inbox");
    browser.await("document.querySelectorAll('.calendar .on').length", 2L);

    browser.click("#user li button");
    browser.awaitText("#channel", "3 messages", "1 unread for ann", "Read up to 20", "seen");
    assertThat(browser.texts("#channel .unread")).singleElement().asString().contains(MARKUP);
    browser.photograph("filled");

    browser.enter("item", "gone");
    browser.awaitText("#item", "gone is hidden");
    assertThat(browser.evaluate("document.images.length")).isEqualTo(0L);
    assertThat(browser.errors()).isEmpty();
  }

  @Test
  void theAddressHoldsTheView() {
    fill();
    browser.open(front.port(), "");
    browser.awaitText("#top", MARKUP, "week-old");
    browser.click("[name=over] [value='24']");
    browser.awaitNoText("#top", "week-old");
    browser.enter("tag", "none");
    browser.awaitText("#top", "No likes with this tag");
    assertThat(browser.evaluate("location.hash")).isEqualTo("#over=24&tag=none");

    browser.reload();
    browser.awaitText("#top", "No likes with this tag");
    assertThat(browser.value("tag")).isEqualTo("none");
    browser.evaluate("history.back()");
    browser.awaitText("#top", MARKUP);
    assertThat(List.of(browser.value("over"), browser.value("tag"))).containsExactly("24", "");
  }

  @Test
  void theLikeButtonNamesItsUserActsOnWhatIsShownAndSaysWhatHappened() {
    pipeline.publish(List.of(Event.like("eve", "liked").at(Instant.now().plusSeconds(240))));
    browser.open(front.port(), "item=liked&as=ada");
    browser.awaitText("#like", "Like as ada");
    browser.click("#about button"); // Eve, who must not become the one who acts.
    browser.awaitText("#user h3", "eve");
    browser.click("#like");
    browser.awaitText(
        "#item", "like of liked by ada", "in Redis after", "2 likes", "Unlike as ada");

    front.hang("/v1/items");
    browser.element("[name=as]").sendKeys("m");
    browser.click("#like");
    browser.await("location.hash.includes('as=adam')", true);
    browser.evaluate("document.getElementById('like').click()");
    assertThat(browser.text("#trip")).isEmpty();
    mend();

    browser.enter("as", "eve");
    browser.awaitText("#like", "Unlike as eve");
    browser.click("#like");
    browser.awaitText("#item", "unlike of liked by eve changed nothing", "2 likes");
  }

  @Test
  void votesRankAndTheBellRingsUntilTheVoterIsBanned() throws IOException {
    Instant then = OLD.plus(Duration.ofDays(400));
    pipeline.publish(
        Stream.of(
                Event.describe("poem", "poet", List.of()),
                Event.vote("troll", "poem", MARKUP, 5),
                Event.view("troll", "poem"),
                Event.vote("fan", "poem", MARKUP, -2),
                Event.count(null, "poem", "shares", 1_200).withId("s"),
                Event.react("troll", "poem", MARKUP))
            .map(event -> event.at(then))
            .toList());
    browser.open(front.port(), "item=poem&as=fan&user=poet&over=all");
    browser.awaitText(
        "#item", "Votes for " + MARKUP, "sum 3 from 2 · 1 × 5 · 1 × -2 · own vote -2");
    browser.awaitText(
        "#creator", "1 unseen", MARKUP + " 3", "troll reacted with " + MARKUP + " to poem");
    browser.awaitText("#item", "Counts shares 1,200");
    browser.awaitText("#creator", "Counts received shares 1,200");
    browser.click("[name=by] [value='vote:']");
    browser.awaitText("#top", "Type the name");
    browser.enter("name", MARKUP);
    browser.awaitText("#top", "poem");
    browser.photograph("votes");

    browser.click("#creator li button");
    browser.awaitText("#ban", "Ban troll");
    browser.click("#ban");
    browser.awaitText("#user", "troll is banned", "The ban of troll stands", "Unban troll");
    browser.awaitText("#item", "sum -2 from 1");
    browser.click("#ban");
    browser.awaitText("#item", "sum 3 from 2");
    browser.awaitNoText("#user", "is banned");

    front.answer("/v1/notifications", 503, "{\"detail\":\"run tally upgrade\"}");
    browser.awaitText("#user", "run tally upgrade", "active days");
    assertThat(browser.evaluate("document.images.length")).isEqualTo(0L);
  }

  @Test
  void anOutageIsAGapIsNamedAndLeavesTheRestWorking() {
    fill();
    front.hang("/v1/status");
    front.answer("/v1/rejects", 503, "{\"detail\":\"Kafka does not answer\"}");
    browser.open(front.port(), "user=ann");
    browser.awaitText("#rejects", "Kafka does not answer");
    browser.awaitText("#top", MARKUP);
    browser.awaitText("#user", "2 active days");

    mend();
    var status = (ObjectNode) pipeline.api().read("/v1/status");
    status.withObject("problems").put("mysql", "MySQL does not answer");
    Stream.of("lag", "lagSeconds").forEach(name -> status.withObject(name).putNull("mysql"));
    front.answer("/v1/status", 200, status.toString());
    browser.reload();
    browser.awaitText("#health", "MySQL does not answer");
    browser.awaitText("#lag", "? mysql");
    browser.awaitText("#top", MARKUP);

    front.drop("/v1/status");
    browser.awaitText("#health", "127.0.0.1:" + front.port() + " does not answer");
    browser.awaitText("#rate", "? now", "? received");
    mend();
    browser.awaitText("#health", "Up to date");
    assertThat(
            browser.evaluate(
                """
                import('./dashboard/pipeline.js').then(({samples}) => {
                  const lost = samples.findLastIndex(each => each.redis === undefined);
                  return [samples[0].redis, samples[lost].perSecond, samples[lost + 1].perSecond];
                })"""))
        .hasToString("[0, null, null]");
  }

  @Test
  void keysCanBeChangedAndForgottenAndABadOneIsCalledBad() {
    String read = "read-0123456789abcdef";
    String write = "write-0123456789abcdef";
    String admin = "admin-0123456789abcdef";
    var settings =
        new HashMap<>(
            Map.of("roles", "api", "read-keys", read, "write-keys", write, "admin-keys", admin));
    Stream.of("kafka", "redis", "namespace")
        .forEach(name -> settings.put(name, pipeline.setting(name)));
    try (var guarded = new Pipeline(settings)) {
      front.passTo(guarded.api().port());
      browser.open(front.port(), "item=guarded&as=ada&user=guarded");
      browser.awaitText("#keys", "The read key is missing");
      browser.enter("read", "“" + read + "”");
      browser.awaitText("#keys", "The read key is bad", "curly quote");
      browser.enter("read", read);
      browser.awaitText("#like", "Like as ada");
      browser.click("#like");
      browser.awaitText("#keys", "The write key is missing");
      browser.enter("write", "wrong");
      browser.awaitText("#keys", "The write key is bad");
      browser.enter("write", write);
      browser.awaitNoText("#keys", "key");

      browser.reload();
      browser.click("#show-keys");
      browser.enter("read", read);
      browser.awaitNoText("#keys", "key");
      browser.click("#like");
      browser.awaitText("#item", "1 like\n");

      browser.click("#ban");
      browser.awaitText("#keys", "The admin key is missing", "Keys held: read, write.");
      browser.enter("admin", admin);
      browser.awaitNoText("#keys", "key");
      browser.click("#ban");
      browser.awaitText("#user", "guarded is banned");

      browser.click("#show-keys");
      browser.awaitText("#keys", "Keys held: read, write, admin.");
      browser.click("#keys [type=reset]");
      browser.awaitText("#keys", "The read key is missing", "Keys held: none.");
    }
  }

  @Test
  void weeksToComeAreBlankAndTheOneUnderWayIsMarked() {
    fill();
    browser.open(front.port(), "from=" + today().minusDays(7) + "&to=" + today().plusDays(60));
    browser.awaitText("#retention", "50%");
    assertThat(browser.texts("#retention .heat")).containsExactly("50%*");
    browser.awaitText("#retention", "this week is under way");
    browser.awaitText("#active", today() + ", so far");
  }

  @Test
  void onAPhoneATopItemComesIntoViewAndStaysClearedOnceCleared() throws IOException {
    fill();
    try {
      browser.becomePhone();
      browser.open(front.port(), "user=ann");
      browser.awaitText("#top", MARKUP);
      browser.click("#user h2");
      browser.evaluate("document.getElementById('top').scrollIntoView({block: 'end'})");
      browser.click("#top td button");
      browser.awaitText("#about", "like");
      browser.await("document.getElementById('about').getBoundingClientRect().top < 300", true);
      assertThat(browser.evaluate("document.documentElement.scrollWidth")).isEqualTo(375L);
      browser.photograph("phone");

      browser.enter("item", "");
      browser.reload();
      browser.awaitText("#top", MARKUP);
      browser.awaitText("#user", "2 active days");
      assertThat(browser.text("#item")).contains("Type an id");
      assertThat(browser.value("item")).isEmpty();
    } finally {
      browser.becomeDesktop();
    }
  }

  @Test
  void allRejectsAreListedNewestFirstAndACutIsMarked() throws Exception {
    var text = new StringSerializer();
    try (var producer =
        new KafkaProducer<>(Map.of("bootstrap.servers", pipeline.setting("kafka")), text, text)) {
      for (int i = 1; i <= 9; i++) {
        String topic = pipeline.namespace().topic(i % 2 == 0 ? Input.LIKES : Input.VIEWS);
        String record = i + MARKUP.repeat(i == 9 ? 30 : 1);
        long at = producer.send(new ProducerRecord<>(topic, record)).get().timestamp();
        await().pollInterval(Duration.ofMillis(1)).until(() -> System.currentTimeMillis() > at);
      }
    }
    pipeline.awaitShown();
    browser.open(front.port(), "");
    browser.awaitText("#rejects", "not JSON", "1" + MARKUP);
    assertThat(browser.texts("#rejects code"))
        .map(record -> record.substring(0, 1))
        .containsExactly("9", "8", "7", "6", "5", "4", "3", "2", "1");
    assertThat(browser.text("#rejects")).containsOnlyOnce("cut here").contains("1,441 bytes");
  }

  @Test
  @Order(Integer.MAX_VALUE)
  void aRebuildIsNamedAndShowsNoStaleNumbers() {
    fill();
    browser.open(front.port(), "user=ann");
    browser.awaitText("#user", "2 active days");
    try (var redis = new Jedis(TestServers.redis())) {
      var keys = new ShardKeys(pipeline.namespace(), 0);
      redis.set(keys.lock(), "a writer that is slow to fill the shard");
      redis.del(keys.checkpoint());
      browser.awaitText("#health", "Rebuilding redis: 2 of 3");
      browser.awaitText("#user", "rebuil");
      assertThat(browser.text("#user")).doesNotContain("active days");
    }
  }

  private static void fill() {
    if (filled) {
      return;
    }
    Instant now = Instant.now();
    Instant weekAgo = now.minus(Duration.ofDays(7));
    pipeline.publish(
        List.of(
            Event.like("ann", MARKUP),
            Event.like("bob", "week-old").at(weekAgo),
            Event.react("bob", MARKUP, "wow"),
            Event.describe(MARKUP, "bob", List.of("art")),
            Event.hide("gone"),
            Event.login("ann").at(weekAgo),
            Event.login("bob").at(weekAgo),
            Event.login("ann"),
            Event.message("bob", "lobby", "seen").at(now.minusSeconds(9)),
            Event.join("ann", "lobby").at(now.minusSeconds(8)),
            Event.message("bob", "lobby", MARKUP).at(now.minusSeconds(7)),
            Event.message("ann", "lobby", "her own").at(now.minusSeconds(6))));
    filled = true;
  }

  private static URI url() {
    return URI.create("http://127.0.0.1:" + front.port());
  }

  private static LocalDate today() {
    return LocalDate.now(ZoneOffset.UTC);
  }
}
