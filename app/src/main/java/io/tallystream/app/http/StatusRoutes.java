package io.tallystream.app.http;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.tallystream.core.TallyException;
import io.tallystream.projection.progress.Watch;
import io.tallystream.topics.Kafka;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;

/** Lag, readiness and liveness. */
public final class StatusRoutes {
  private static final int UNAVAILABLE = 503;

  /** A problem as RFC 9457 spells it, with what is still known as its further members. */
  private record WithoutKafka(
      String type, String title, int status, String detail, @JsonUnwrapped StatusReply known) {}

  private final Supplier<CompletableFuture<StatusReply>> sample;
  private final Runnable readiness;

  /** Readiness throws {@link TallyException} to say what is wrong. */
  public StatusRoutes(Supplier<CompletableFuture<StatusReply>> sample, Runnable readiness) {
    this.sample = sample;
    this.readiness = readiness;
  }

  public List<Route> routes() {
    return List.of(
        Route.get("/v1/status", it -> it.later(sample.get(), status -> reply(it, status))),
        Route.open("/health", this::health),
        liveness());
  }

  /** Asks no server, so that an outage elsewhere never gets this process restarted. */
  public static Route liveness() {
    return Route.open("/health/live", exchange -> exchange.reply(Map.of("status", "live")));
  }

  /** Asks Kafka alone, since events are taken while Redis and MySQL are away. */
  public static Route readinessForWrites(Kafka kafka, Admin admin) {
    var watch =
        new Watch<>(
            kafka.toString(),
            heard -> kafka.await(admin.describeTopics(kafka.inputTopics()).allTopicNames()));
    return Route.open(
        "/health/writes",
        exchange ->
            exchange.later(
                watch.next(),
                answer -> {
                  if (answer.problem().isPresent()) {
                    throw new Problem(UNAVAILABLE, answer.problem().get());
                  }
                  exchange.reply(Map.of("status", "ready"));
                }));
  }

  private void health(Exchange exchange) {
    readiness.run();
    exchange.reply(Map.of("status", "ready"));
  }

  private static void reply(Exchange exchange, StatusReply status) {
    String problem = status.problems().get(StatusReply.KAFKA);
    if (problem == null) {
      exchange.reply(status);
      return;
    }
    exchange.reply(
        new WithoutKafka("about:blank", "Service Unavailable", UNAVAILABLE, problem, status));
    exchange
        .context()
        .status(UNAVAILABLE)
        .header("Retry-After", "1")
        .contentType("application/problem+json");
  }
}
