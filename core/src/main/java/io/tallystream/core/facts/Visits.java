package io.tallystream.core.facts;

import java.util.List;

/** One user's views of one item. */
public record Visits(String user, String item) implements FactKey<Visits.Seen> {

  /** Reads the first field alone, which is all that a projection needs. */
  static final Codec<Long> LAST = Codec.NUMBER;

  private static final Codec<Seen> CODEC = new Codec<>(Visits::write, Visits::read);

  /** One view, by its request token. */
  public record View(String id, long time) {}

  /**
   * Most pairs have few views, so one look-up finds a duplicate.
   *
   * @param last the time of the latest view
   * @param views a handful of the views
   * @param spilled how many more there are, each a {@link SpilledView}
   */
  public record Seen(long last, List<View> views, long spilled) {}

  private static void write(Encoder out, Seen seen) {
    out.number(seen.last).number(seen.spilled).number(seen.views.size());
    for (View view : seen.views) {
      out.text(view.id).number(seen.last - view.time);
    }
  }

  private static Seen read(Decoder in) {
    long last = in.number();
    long spilled = in.number();
    var views = new View[(int) in.number()];
    for (int i = 0; i < views.length; i++) {
      views[i] = new View(in.text(), last - in.number());
    }
    return new Seen(last, List.of(views), spilled);
  }

  @Override
  public byte[] encode() {
    return FactType.VISITS.key().text(user).text(item).toBytes();
  }

  @Override
  public Codec<Visits.Seen> codec() {
    return CODEC;
  }
}
