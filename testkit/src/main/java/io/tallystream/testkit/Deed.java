package io.tallystream.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Objects.requireNonNull;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;

/** An event as the model holds it: with its day, and with empty text for what is absent. */
record Deed(
    EventType type,
    String user,
    String item,
    String channel,
    String id,
    String text,
    Instant time,
    LocalDate day) {

  static final Comparator<String> BYTE_ORDER =
      comparing((String id) -> id.getBytes(UTF_8), Arrays::compareUnsigned);

  private static final DateTimeFormatter SPELLING =
      DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS'Z'", Locale.ROOT)
          .withZone(ZoneOffset.UTC);

  static Deed of(Event event, ZoneId zone) {
    Instant time = requireNonNull(event.time(), "the model needs the time of every event");
    return new Deed(
        event.type(),
        Objects.toString(event.user(), ""),
        Objects.toString(event.item(), ""),
        Objects.toString(event.channel(), ""),
        Objects.toString(event.id(), ""),
        Objects.toString(event.text(), ""),
        time,
        LocalDate.ofInstant(time, zone));
  }

  /** The order of every list by time. */
  static Comparator<Deed> newestFirst(Function<Deed, String> id) {
    return comparing(Deed::time).thenComparing(id, BYTE_ORDER).reversed();
  }

  String spelledTime() {
    return SPELLING.format(time);
  }
}
