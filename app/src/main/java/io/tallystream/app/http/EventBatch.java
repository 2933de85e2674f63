package io.tallystream.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.InvalidEventException;
import io.tallystream.core.Text;
import io.tallystream.core.Times;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** The events in a request's body: one object, an array of them, or JSON Lines. */
final class EventBatch {
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(Event.MAX_BYTES).build())
          .build();

  private final String body;
  private final ZoneId zone;
  private final Instant now = Instant.now();
  private final List<Event> events = new ArrayList<>();

  private EventBatch(String body, ZoneId zone) {
    this.body = body;
    this.zone = zone;
  }

  /** Reads them all, or refuses the first that breaks a rule, naming its place. */
  static List<Event> read(byte[] bytes, ZoneId zone) {
    var batch = new EventBatch(Bodies.text(bytes), zone);
    if (batch.body.isBlank()) {
      throw new Problem(400, "the body is empty; send an event, an array of them or JSON Lines");
    }
    try (JsonParser parser = JSON.createParser(batch.body)) {
      batch.readAll(parser);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return batch.events;
  }

  private void readAll(JsonParser parser) throws IOException {
    boolean inArray = false;
    int line = 0;
    try {
      while (parser.nextToken() != null) {
        line = parser.currentTokenLocation().getLineNr();
        if (!inArray && parser.hasToken(JsonToken.START_ARRAY)) {
          inArray = true;
        } else if (parser.hasToken(JsonToken.END_ARRAY)) {
          inArray = false;
        } else {
          events.add(readOne(parser));
        }
        line = 0;
      }
    } catch (InvalidEventException e) {
      throw refusal(inArray ? "index " + events.size() : "line " + line, e.getMessage());
    } catch (JsonProcessingException e) {
      throw refusal(
          "line " + (line > 0 ? line : parser.currentLocation().getLineNr()),
          "not JSON: " + Text.quote(e.getOriginalMessage()));
    }
  }

  private Event readOne(JsonParser parser) throws IOException {
    int start = (int) parser.currentTokenLocation().getCharOffset();
    Event event = EventJson.read(parser, null, zone);
    int end = (int) parser.currentLocation().getCharOffset();
    EventJson.checkSize(body.substring(start, end).getBytes(UTF_8).length);
    if (event.time() != null) {
      Times.checkNotAhead(event.time(), now);
    }
    return event;
  }

  private static Problem refusal(String place, String reason) {
    return new Problem(400, place + ": " + reason + "; no event was sent");
  }
}
