package io.tallystream.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.ingest.Publisher;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import redis.clients.jedis.Jedis;

/** A user with far more events than one transaction could remove is erased. */
@EnabledIfSystemProperty(
    named = "tally.erase",
    matches = "\\d+",
    disabledReason = "runs with -Dtally.erase=1000000")
class LargeEraseTest {
  private static final String USER = "whale";
  private static final Instant START = Instant.parse("2024-03-01T00:00:00Z");
  private static final int CHUNK = 100_000;

  @RegisterExtension final Scenario scenario = new Scenario();

  @Test
  void completesWhileOtherEventsFlow() throws Throwable {
    int count = Integer.getInteger("tally.erase");
    Jedis redis = scenario.connect(scenario.ownRedis());
    scenario.run("instance", "processors,sink");
    scenario.begin();
    scenario.awaitQuiet();
    publish(count);
    assertThat(likes()).isEqualTo(count / 50);

    // The model hears of the erase alone, since what it erases must leave no trace.
    scenario.load().resume();
    scenario.load().send(List.of(Event.erase(USER).at(START.plusSeconds(count))));
    scenario.time(
        "erase of " + count + " events",
        () -> {
          scenario.until("the erase has begun", () -> likes() < count / 50);
          int probesDuringErase = 0;
          long slowest = 0;
          while (isSweeping(redis)) {
            long start = System.nanoTime();
            scenario.awaitInRedis(scenario.probe());
            slowest = Math.max(slowest, System.nanoTime() - start);
            probesDuringErase += isSweeping(redis) ? 1 : 0;
          }
          assertThat(probesDuringErase).as("events that overtook the erase").isPositive();
          System.out.printf("FAULT   other events showed within %.1f s%n", slowest / 1e9);
          scenario.awaitQuiet();
        });

    scenario.compare();
    assertThat(redis.keys("*" + USER + "*")).isEmpty();
  }

  private void publish(int count) {
    try (var publisher =
        Publisher.builder(scenario.setting("kafka"))
            .namespace(scenario.namespace.name())
            .timeout(Duration.ofMinutes(2))
            .build()) {
      for (int from = 0; from < count; from += CHUNK) {
        var numbers = IntStream.range(from, Math.min(count, from + CHUNK));
        publisher.publish(numbers.mapToObj(LargeEraseTest::event).toList()).join();
        scenario.awaitQuiet();
      }
    }
  }

  /** For each item: a like, a favorite, a login, a read, four messages and 42 views. */
  private static Event event(int n) {
    String item = USER + "-item-" + n / 50;
    String channel = USER + "-channel-" + n / 50 % 100;
    Event event =
        switch (n % 50) {
          case 0 -> Event.like(USER, item);
          case 1 -> Event.favorite(USER, item);
          case 2 -> Event.login(USER);
          case 3 -> Event.read(USER, channel);
          case 4, 5, 6, 7 -> Event.message(USER, channel, "hello");
          default -> Event.view(USER, item);
        };
    return event.withId("e" + n).at(START.plusSeconds(n));
  }

  private int likes() {
    return scenario.api().read("/v1/history?user=" + USER).path("total").asInt();
  }

  private boolean isSweeping(Jedis redis) {
    return scenario.shards().stream()
        .map(shard -> redis.hmget(shard.checkpoint(), "sweeps_begun", "sweeps_ended"))
        .anyMatch(sweeps -> !sweeps.get(0).equals(sweeps.get(1)));
  }
}
