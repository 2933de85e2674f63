package io.tallystream.processors.state;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import io.tallystream.core.facts.Codec;
import io.tallystream.core.facts.Decoder;
import io.tallystream.core.facts.Encoder;
import java.time.Instant;
import java.util.List;

/**
 * A valid event on its way to its shard, with its time settled. Absent text is empty.
 *
 * @param target its item or its channel
 */
public record Routed(
    EventType type, String user, String target, String id, String text, long time) {

  /** The routed topic's encoding, a stored format. */
  public static final Codec<Routed> CODEC = new Codec<>(Routed::write, Routed::read);

  /** A type's position here is its stored code, so only ever append. */
  private static final List<EventType> CODES =
      List.of(
          EventType.VIEW,
          EventType.LIKE,
          EventType.UNLIKE,
          EventType.FAVORITE,
          EventType.UNFAVORITE,
          EventType.LOGIN,
          EventType.ERASE,
          EventType.MESSAGE,
          EventType.RETRACT,
          EventType.READ);

  /** What decides its shard. */
  public String subject() {
    return target.isEmpty() ? user : target;
  }

  public Event toEvent() {
    return new Event(type, user, target, target, id, text, Instant.ofEpochMilli(time));
  }

  private static void write(Encoder out, Routed event) {
    out.number(CODES.indexOf(event.type));
    out.text(event.user).text(event.target).text(event.id).text(event.text).number(event.time);
  }

  private static Routed read(Decoder in) {
    EventType type = CODES.get((int) in.number());
    return new Routed(type, in.text(), in.text(), in.text(), in.text(), in.number());
  }
}
