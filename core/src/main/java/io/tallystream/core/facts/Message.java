package io.tallystream.core.facts;

import org.jspecify.annotations.Nullable;

/** A message in a channel. */
public record Message(String channel, String id) implements FactKey<Message.State> {

  private static final Codec<State> CODEC = new Codec<>(Message::write, Message::read);

  /** Posted or retracted. */
  public sealed interface State {}

  /** A message that stands. */
  public record Posted(@Nullable String user, @Nullable String text, long time) implements State {}

  /** All that remains of a retracted message: it keeps a late copy out. */
  public record Retracted() implements State {}

  private static void write(Encoder out, State state) {
    if (state instanceof Posted posted) {
      out.number(1).number(posted.time).text(posted.user).text(posted.text);
    } else {
      out.number(0);
    }
  }

  private static State read(Decoder in) {
    if (in.number() == 0) {
      return new Retracted();
    }
    long time = in.number();
    return new Posted(in.optionalText(), in.optionalText(), time);
  }

  @Override
  public byte[] encode() {
    return FactType.MESSAGE.key().text(channel).text(id).toBytes();
  }

  @Override
  public Codec<Message.State> codec() {
    return CODEC;
  }
}
