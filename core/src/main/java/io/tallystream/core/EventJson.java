package io.tallystream.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event as the JSON object that travels in a Kafka record. Not part of the supported API. */
public final class EventJson {
  // The size of the whole event is the only limit on what its unknown fields hold.
  private static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder()
                  .maxNumberLength(Event.MAX_BYTES)
                  .maxNameLength(Event.MAX_BYTES)
                  .maxNestingDepth(Event.MAX_BYTES)
                  .build())
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
          .build();

  private EventJson() {}

  /**
   * Reads a whole record.
   *
   * @param defaultType stands in for an absent {@code type}; with null, the field is required
   * @param zone applies to a time without an offset
   * @throws InvalidEventException if the bytes are not one valid event
   */
  public static Event read(byte @Nullable [] bytes, @Nullable EventType defaultType, ZoneId zone) {
    if (bytes == null || bytes.length == 0) {
      throw new InvalidEventException("the record is empty");
    }
    checkSize(bytes.length);
    CharBuffer chars;
    try {
      // Jackson's own decoding lets overlong forms through, which would give one id two spellings.
      chars = UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes));
    } catch (CharacterCodingException e) {
      throw new InvalidEventException("the record is not UTF-8");
    }
    int start = chars.get(0) == '\uFEFF' ? 1 : 0; // kcat sends a file's first line with its mark.
    try (JsonParser parser = JSON.createParser(chars.array(), start, chars.limit() - start)) {
      parser.nextToken();
      Event event = read(parser, defaultType, zone);
      if (parser.nextToken() != null) {
        throw new InvalidEventException("the record holds more than one JSON value");
      }
      return event;
    } catch (JsonProcessingException e) {
      throw new InvalidEventException("not JSON: " + Text.quote(e.getOriginalMessage()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads the object that starts at the parser's current token, and stops on its last token. */
  public static Event read(JsonParser parser, @Nullable EventType defaultType, ZoneId zone)
      throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      throw new InvalidEventException("an event must be a JSON object");
    }
    EventType type = defaultType;
    String user = null;
    String item = null;
    String channel = null;
    String id = null;
    String text = null;
    Instant time = null;
    // A field of the wrong shape matters only if the type, which may come last, uses it.
    Map<String, String> misshapen = new LinkedHashMap<>();
    for (String field = parser.nextFieldName(); field != null; field = parser.nextFieldName()) {
      parser.nextToken();
      switch (field) {
        case "type" -> {
          String label = text(parser, field, misshapen);
          type = label == null ? defaultType : EventType.of(label);
        }
        case "user" -> user = text(parser, field, misshapen);
        case "item" -> item = text(parser, field, misshapen);
        case "channel" -> channel = text(parser, field, misshapen);
        case "id" -> id = text(parser, field, misshapen);
        case "text" -> text = text(parser, field, misshapen);
        case "time" -> time = time(parser, zone);
        default -> parser.skipChildren();
      }
    }
    for (var wrong : misshapen.entrySet()) {
      if (type == null || type.uses(wrong.getKey())) {
        throw new InvalidEventException(
            wrong.getKey() + " must be a string or an integer, not " + wrong.getValue());
      }
    }
    if (type == null) {
      throw new InvalidEventException("type is missing");
    }
    return new Event(type, user, item, channel, id, text, time);
  }

  /**
   * Writes an event on one line, with its time as replies spell it.
   *
   * @throws InvalidEventException if escaping makes it larger than an event may be
   */
  public static byte[] write(Event event) {
    byte[] bytes = writeAnySize(event);
    checkSize(bytes.length);
    return bytes;
  }

  /** As {@link #write}, for an event already accepted, which its id and time may have enlarged. */
  public static byte[] writeAnySize(Event event) {
    var bytes = new ByteArrayOutputStream(160);
    try (JsonGenerator json = JSON.createGenerator(bytes)) {
      json.writeStartObject();
      json.writeStringField("type", event.type().label());
      writePresent(json, "user", event.user());
      writePresent(json, "item", event.item());
      writePresent(json, "channel", event.channel());
      writePresent(json, "id", event.id());
      writePresent(json, "text", event.text());
      writePresent(json, "time", event.time() == null ? null : Times.format(event.time()));
      json.writeEndObject();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  /** Refuses an event of more bytes than {@link Event#MAX_BYTES}. */
  public static void checkSize(long bytes) {
    if (bytes > Event.MAX_BYTES) {
      throw new InvalidEventException(
          "the event is " + bytes + " bytes; the limit is " + Event.MAX_BYTES);
    }
  }

  private static void writePresent(JsonGenerator json, String field, @Nullable String value)
      throws IOException {
    if (value != null) {
      json.writeStringField(field, value);
    }
  }

  private static @Nullable String text(
      JsonParser parser, String field, Map<String, String> misshapen) throws IOException {
    return switch (parser.currentToken()) {
      case VALUE_NULL -> null;
      case VALUE_STRING, VALUE_NUMBER_INT -> parser.getTextLength() == 0 ? null : parser.getText();
      default -> {
        misshapen.put(field, describe(parser));
        parser.skipChildren();
        yield null;
      }
    };
  }

  private static @Nullable Instant time(JsonParser parser, ZoneId zone) throws IOException {
    JsonToken token = parser.currentToken();
    if (token == JsonToken.VALUE_NUMBER_INT && parser.getTextLength() <= 18) {
      return Times.ofEpoch(parser.getLongValue());
    } else if (token.isNumeric() || token == JsonToken.VALUE_STRING) {
      return parser.getTextLength() == 0 ? null : Times.parse(parser.getText(), zone);
    } else if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    throw new InvalidEventException("time must be a string or a number, not " + describe(parser));
  }

  private static String describe(JsonParser parser) throws IOException {
    return switch (parser.currentToken()) {
      case START_OBJECT -> "an object";
      case START_ARRAY -> "an array";
      case VALUE_NUMBER_FLOAT -> "the decimal number " + Text.quote(parser.getText());
      default -> parser.getText();
    };
  }
}
