package io.tallystream.core;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;

/**
 * What a producer said. An instance always obeys the rules for its type: the constructor throws
 * {@link InvalidEventException} otherwise. Empty text counts as absent, and a field that the type
 * does not use is dropped.
 *
 * @param id the request token: copies of a view or message that share it count once
 * @param time when it happened, kept to the millisecond; if absent, when Kafka appends it
 */
public record Event(
    EventType type,
    @Nullable String user,
    @Nullable String item,
    @Nullable String channel,
    @Nullable String id,
    @Nullable String text,
    @Nullable Instant time) {

  /** The most bytes of UTF-8 in a {@code user} or an {@code id}. */
  public static final int MAX_ID_BYTES = 255;

  /** The most bytes of UTF-8 in an {@code item} or a {@code channel}. */
  public static final int MAX_SUBJECT_BYTES = 512;

  /** The most bytes of UTF-8 in a message's {@code text}. */
  public static final int MAX_TEXT_BYTES = 16 * 1024;

  /** The most bytes in a whole event, as JSON. */
  public static final int MAX_BYTES = 64 * 1024;

  /** Checks the rules for {@code type}. */
  public Event {
    user = kept(type, "user", user, MAX_ID_BYTES);
    item = kept(type, "item", item, MAX_SUBJECT_BYTES);
    channel = kept(type, "channel", channel, MAX_SUBJECT_BYTES);
    id = kept(type, "id", id, MAX_ID_BYTES);
    text = kept(type, "text", text, MAX_TEXT_BYTES);
    if (time != null) {
      Times.checkRange(time);
      time = time.truncatedTo(ChronoUnit.MILLIS);
    }
  }

  /** {@code user} likes {@code item}. */
  public static Event like(String user, String item) {
    return new Event(EventType.LIKE, user, item, null, null, null, null);
  }

  /** {@code user} no longer likes {@code item}. */
  public static Event unlike(String user, String item) {
    return new Event(EventType.UNLIKE, user, item, null, null, null, null);
  }

  /** {@code user} saves {@code item} as a favorite. */
  public static Event favorite(String user, String item) {
    return new Event(EventType.FAVORITE, user, item, null, null, null, null);
  }

  /** {@code user} drops {@code item} from their favorites. */
  public static Event unfavorite(String user, String item) {
    return new Event(EventType.UNFAVORITE, user, item, null, null, null, null);
  }

  /** {@code user}, or with null an anonymous visitor, views {@code item}. */
  public static Event view(@Nullable String user, String item) {
    return new Event(EventType.VIEW, user, item, null, null, null, null);
  }

  /** {@code user} is active. */
  public static Event login(String user) {
    return new Event(EventType.LOGIN, user, null, null, null, null, null);
  }

  /** Everything that {@code user} did up to this event's time is forgotten. */
  public static Event erase(String user) {
    return new Event(EventType.ERASE, user, null, null, null, null, null);
  }

  /** {@code user}, or with null the system, posts to {@code channel}. */
  public static Event message(@Nullable String user, String channel, @Nullable String text) {
    return new Event(EventType.MESSAGE, user, null, channel, null, text, null);
  }

  /** The message {@code id} leaves {@code channel} for good. */
  public static Event retract(String channel, String id) {
    return new Event(EventType.RETRACT, null, null, channel, id, null, null);
  }

  /** {@code user} has read {@code channel} up to this event's time. */
  public static Event read(String user, String channel) {
    return new Event(EventType.READ, user, null, channel, null, null, null);
  }

  /** This event with the given request token. */
  public Event withId(String id) {
    return new Event(type, user, item, channel, id, text, time);
  }

  /** This event at the given time. */
  public Event at(Instant time) {
    return new Event(type, user, item, channel, id, text, time);
  }

  private static @Nullable String kept(
      EventType type, String field, @Nullable String value, int limit) {
    if (!type.uses(field)) {
      return null;
    } else if (value != null && !value.isEmpty()) {
      return checked(field, value, limit);
    } else if (type.needs(field)) {
      throw new InvalidEventException(field + " is missing; type " + type.label() + " needs it");
    }
    return null;
  }

  private static String checked(String field, String value, int limit) {
    int bytes = 0;
    for (int at = 0; at < value.length(); ) {
      int point = value.codePointAt(at);
      // UTF-8 would turn every lone surrogate into "?", and so merge different ids.
      if (point >= Character.MIN_SURROGATE && point <= Character.MAX_SURROGATE) {
        throw new InvalidEventException(field + " holds half of a surrogate pair, so is not text");
      }
      bytes += point < 0x80 ? 1 : point < 0x800 ? 2 : point < 0x10000 ? 3 : 4;
      at += Character.charCount(point);
    }
    if (bytes > limit) {
      throw new InvalidEventException(field + " is " + bytes + " bytes; the limit is " + limit);
    }
    return value;
  }
}
