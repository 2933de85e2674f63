package io.tallystream.app.http;

import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;

/** Counts and times replies by route. No label comes from a request, so their number is bounded. */
final class RequestMeters {
  private static final String ROUTE = "tally.route";
  private static final String WAITS = "tally.waits";
  private static final String NO_ROUTE = "other";

  private final MeterRegistry registry;
  private final Map<String, Timer> timers = new ConcurrentHashMap<>();

  RequestMeters(MeterRegistry registry) {
    this.registry = registry;
    replies(NO_ROUTE, 404); // So that the first scrape has every name.
    timers.put(NO_ROUTE, timer(NO_ROUTE));
  }

  static void noteRoute(Context request, Route route) {
    request.attribute(ROUTE, route.method().name() + " " + route.path());
  }

  /** A request that asks to wait is slow on purpose, and is not timed. */
  static void noteParameters(Context request, Parameters given) {
    if (given.texts("wait").stream()
        .anyMatch(wait -> !wait.equals("0") && !wait.equalsIgnoreCase("false"))) {
      request.attribute(WAITS, true);
    }
  }

  void record(Context request, float millis) {
    String route = requireNonNullElse(request.<String>attribute(ROUTE), NO_ROUTE);
    replies(route, request.statusCode()).increment();
    if (request.attribute(WAITS) == null) {
      timers
          .computeIfAbsent(route, this::timer)
          .record((long) (millis * 1e6), TimeUnit.NANOSECONDS);
    }
  }

  private Counter replies(String route, int status) {
    return registry.counter(
        "tally.http.requests", "route", route, "status", Integer.toString(status));
  }

  private Timer timer(String route) {
    return Timer.builder("tally.http.latency")
        .tag("route", route)
        .serviceLevelObjectives(
            LongStream.of(2, 5, 10, 25, 50, 100, 250, 500, 1_000, 2_500, 5_000)
                .mapToObj(Duration::ofMillis)
                .toArray(Duration[]::new))
        .register(registry);
  }
}
