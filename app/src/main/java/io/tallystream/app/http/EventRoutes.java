package io.tallystream.app.http;

import static java.util.concurrent.TimeUnit.SECONDS;

import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.EventType;
import io.tallystream.core.NotShownException;
import io.tallystream.core.Times;
import io.tallystream.ingest.Publisher;
import io.tallystream.ingest.Stamped;
import io.tallystream.projection.progress.Progress;
import io.tallystream.topics.StoredFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/** {@code POST /v1/events}. */
public final class EventRoutes {
  private static final int SHOWN = 200;
  private static final int ACCEPTED = 202;
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  private static final Set<EventType> ADMIN_TYPES =
      Set.of(EventType.ERASE, EventType.BAN, EventType.UNBAN);

  private record Accepted(int accepted) {}

  private final Publisher publisher;
  private final Progress progress;
  private final ZoneId zone;
  private final StoredFormat format;
  private final InstantSource clock;
  private final Idempotency idempotency;

  /** The publisher and the progress are to wait for Redis alone, since that is what reads show. */
  public EventRoutes(
      Publisher publisher,
      Progress progress,
      ZoneId zone,
      StoredFormat format,
      InstantSource clock,
      Idempotency idempotency) {
    this.clock = clock;
    this.publisher = publisher;
    this.progress = progress;
    this.zone = zone;
    this.format = format;
    this.idempotency = idempotency;
  }

  public List<Route> routes() {
    return List.of(Route.post("/v1/events", this::post, "wait", "strict"));
  }

  private void post(Exchange exchange) {
    Function<List<Event>, CompletableFuture<Integer>> publish =
        exchange.parameters().flag("wait") ? this::publishAndWait : this::publish;
    Function<Stamped, CompletableFuture<Integer>> send =
        stamped ->
            publish.apply(stamped.events()).thenCompose(status -> stamped.hold(status, clock));
    EventBatch.Reader reader =
        exchange.parameters().flag("strict")
            ? parser -> EventJson.readStrictly(parser, zone)
            : parser -> EventJson.read(parser, null, zone);
    String key = exchange.context().header("Idempotency-Key");
    byte[] body = exchange.body();
    Instant now = clock.instant();
    EventBatch batch = EventBatch.read(body, parser -> admitted(reader.read(parser), now));
    batch.events().stream()
        .map(Event::type)
        .filter(ADMIN_TYPES::contains)
        .findFirst()
        .ifPresent(type -> exchange.requireAdmin("type " + type.label()));
    var reply = new Accepted(batch.events().size());
    exchange.later(
        key == null
            ? send.apply(batch.stamp(clock.instant(), Stamped.randomIds(batch.events())))
            : idempotency.once(key, body, batch, clock.instant(), send, exchange.threads()),
        status -> {
          exchange.context().status(status);
          exchange.reply(reply);
        });
  }

  /** Refuses what the processors would send to the rejects. */
  private Event admitted(Event event, Instant now) {
    if (event.type().rule().format() > format.known()) {
      event.type().requireFormat(format.current());
    }
    if (event.time() != null) {
      Times.checkNotAhead(event.time(), now);
    }
    return event;
  }

  private CompletableFuture<Integer> publish(List<Event> events) {
    return publisher.publish(events).thenApply(sent -> ACCEPTED);
  }

  private CompletableFuture<Integer> publishAndWait(List<Event> events) {
    if (events.isEmpty()) {
      return progress
          .shown()
          .orTimeout(PATIENCE.toSeconds(), SECONDS)
          .handle((shown, late) -> late == null ? SHOWN : ACCEPTED);
    }
    return publisher
        .publishAndWait(events, PATIENCE)
        .thenApply(shown -> SHOWN)
        .exceptionallyCompose(
            failure ->
                failure.getCause() instanceof NotShownException
                    ? CompletableFuture.completedFuture(ACCEPTED)
                    : CompletableFuture.failedFuture(failure));
  }
}
