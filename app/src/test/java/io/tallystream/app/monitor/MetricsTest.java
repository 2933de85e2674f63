package io.tallystream.app.monitor;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.ingest.Publisher;
import io.tallystream.testkit.Api;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class MetricsTest {
  private static final Pattern NAME = Pattern.compile("\\btally_[a-z_]+");
  private static final Path CHECKOUT = Path.of(System.getProperty("tally.checkout"));

  private final Pipeline pipeline = Pipeline.shared();

  @Test
  void countsEventsAndDuplicatesAndShowsTheLag() {
    String events = "tally_events_total{type=\"unfavorite\"}";
    String duplicates = "tally_duplicates_total{type=\"unfavorite\"}";
    double eventsBefore = value(events);
    double duplicatesBefore = value(duplicates);
    Event event = Publisher.stamp(Event.unfavorite("metered", "item"));
    pipeline.publish(List.of(event, event, event));

    assertThat(value(events) - eventsBefore).isEqualTo(3);
    assertThat(value(duplicates) - duplicatesBefore).isEqualTo(2);
    assertThat(value("tally_lag_records{stage=\"mysql\"}")).isZero();
    assertThat(value("tally_ready{store=\"redis\"}")).isEqualTo(1);
    assertThat(value("tally_up{server=\"kafka\"}")).isEqualTo(1);
  }

  @Test
  void countsRepliesByRouteAndTimesThoseThatDoNotWait() {
    Api api = pipeline.api();
    String route = "{route=\"POST /v1/queues/{name}/take\"";
    String[] series = {
      "tally_http_requests_total" + route + ",status=\"204\"}",
      "tally_http_requests_total" + route + ",status=\"400\"}",
      "tally_http_latency_seconds_count" + route + "}",
      "tally_http_requests_total{route=\"other\",status=\"404\"}"
    };
    Runnable calls =
        () -> {
          api.post("/v1/queues/metered/take", "");
          api.post("/v1/queues/another/take?wait=0.01", "");
          api.post("/v1/queues/metered/take?lease=never", "");
          api.get("/v1/no-such-route");
        };
    calls.run();
    List<Double> before = Stream.of(series).map(this::value).toList();

    calls.run();

    await()
        .untilAsserted(
            () ->
                assertThat(
                        IntStream.range(0, series.length)
                            .mapToObj(i -> value(series[i]) - before.get(i)))
                    .containsExactly(2.0, 1.0, 2.0, 1.0));
    assertThat(api.get("/metrics").body()).doesNotContain("no-such-route", "queues/metered");
  }

  @Test
  void theManualListsEveryMetricAndExplainsEveryAlert() throws IOException {
    String manual = Files.readString(CHECKOUT.resolve("docs/monitoring.md"));
    String alerts = Files.readString(CHECKOUT.resolve("docs/alerts.yml"));
    Set<String> served = names(pipeline.api().get("/metrics").body().replaceAll("(?m)^#.*", ""));

    assertThat(served).containsAll(names(alerts));
    served.add("tally_queue_too_old_total"); // It is there from the first such event on.
    assertThat(names(manual)).isEqualTo(served);
    assertThat(Pattern.compile("alert: (\\w+)").matcher(alerts).results().map(it -> it.group(1)))
        .isNotEmpty()
        .allMatch(manual::contains);
  }

  @Test
  void theAlertsFireForADeadNodeAHungMysqlAndAStuckLag() throws Exception {
    assumeTrue(
        new ProcessBuilder("sh", "-c", "command -v promtool").start().waitFor() == 0,
        "promtool is not installed");
    Process promtool =
        new ProcessBuilder("promtool", "test", "rules", "docs/alerts-test.yml")
            .directory(CHECKOUT.toFile())
            .redirectErrorStream(true)
            .start();
    String printed = new String(promtool.getInputStream().readAllBytes(), UTF_8);
    assertThat(promtool.waitFor()).as(printed).isZero();
  }

  private static Set<String> names(String text) {
    return NAME.matcher(text)
        .results()
        .map(MatchResult::group)
        .collect(Collectors.toCollection(TreeSet::new));
  }

  private double value(String series) {
    return pipeline
        .api()
        .get("/metrics")
        .body()
        .lines()
        .filter(line -> line.startsWith(series + " "))
        .mapToDouble(line -> Double.parseDouble(line.substring(series.length())))
        .findFirst()
        .orElseThrow();
  }
}
