package io.tallystream.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.core.Input;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.testkit.TestServers;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.Keys;
import redis.clients.jedis.Jedis;

class DashboardTest {
  private static final String MARKUP = "<img src=x onerror=document.title='broken'>&amp;";
  private static final String KEY = "key-0123456789abcdef";

  @Test
  void showsEveryStateAndKeepsMarkupAsText() throws Exception {
    try (var browser = new Browser()) {
      try (var pipeline = Pipeline.start(ZoneOffset.UTC)) {
        browser.open(pipeline.api().port());
        browser.awaitText("body", "Up to date", "No likes yet", "No logins", "No record has been");
        browser.photograph("empty");

        fill(pipeline);
        browser.awaitText("#top", MARKUP);
        browser.awaitText("#rejects", "not JSON", MARKUP);
        browser.awaitText("#active", "1 active in the day");
        browser.awaitText("#retention", "50%");
        browser.awaitText("#item", MARKUP, "1 like\n");

        browser.element("#lookup [name=user]").sendKeys(MARKUP, Keys.ENTER);
        browser.awaitText("#user", "me" + MARKUP);
        browser.type(Keys.TAB, Keys.TAB, Keys.TAB, Keys.ENTER); // Look up, the one liker, Like.
        browser.awaitText("#lookup", "in Redis after", "2 likes", "Unlike");
        browser.type(Keys.SPACE);
        browser.awaitText("#item", "1 like\n");
        browser.photograph("filled");
        assertThat(browser.evaluate("document.images.length")).isEqualTo(0L);
        assertThat(browser.errors()).isEmpty();

        browser.becomePhone();
        await().until(() -> browser.evaluate("document.documentElement.scrollWidth").equals(375L));
        browser.photograph("phone");

        try (var redis = new Jedis(TestServers.redis())) {
          var keys = new ShardKeys(pipeline.namespace(), 0);
          redis.set(keys.lock(), "a writer that is slow to fill the shard");
          redis.del(keys.checkpoint());
          browser.awaitText("#health", "Rebuilding redis: 2 of 3");
          browser.awaitText("#top", "rebuil");
          assertThat(browser.element("#top").getText()).doesNotContain(MARKUP);
          browser.photograph("rebuilding");
        }
      }
      browser.awaitText("#health", "does not answer");
      browser.photograph("unreachable");
    }
  }

  @Test
  void asksForAKeyWhereOneIsNeeded() {
    Pipeline shared = Pipeline.shared();
    var settings = new HashMap<>(Map.of("roles", "api", "read-keys", KEY));
    Stream.of("kafka", "redis", "namespace")
        .forEach(name -> settings.put(name, shared.setting(name)));
    try (var browser = new Browser();
        var guarded = new Pipeline(settings)) {
      browser.open(guarded.api().port());
      browser.awaitText("#keys", "asks for an API key");
      browser.element("#keys [name=read]").sendKeys(KEY, Keys.ENTER);
      browser.awaitText("#health", "Up to date");
    }
  }

  private static void fill(Pipeline pipeline) {
    var bytes = new StringSerializer();
    try (var producer =
        new KafkaProducer<>(Map.of("bootstrap.servers", pipeline.setting("kafka")), bytes, bytes)) {
      var unused =
          producer.send(new ProducerRecord<>(pipeline.namespace().topic(Input.LIKES), MARKUP));
    }
    Instant weekAgo = Instant.now().minus(Duration.ofDays(7));
    pipeline.publish(
        List.of(
            Event.like("ann", MARKUP),
            Event.login("ann").at(weekAgo),
            Event.login("bob").at(weekAgo),
            Event.login("ann")));
  }
}
