package io.tallystream.core.facts;

import io.tallystream.core.Measure;

/** An item's numbers, for all time or for one day. A day has no count of viewers. */
public record Counts(long likes, long favorites, long views, long viewers) {
  public static final Counts ZERO = new Counts(0, 0, 0, 0);

  static final Codec<Counts> CODEC =
      new Codec<>(
          (out, counts) ->
              out.number(counts.likes)
                  .number(counts.favorites)
                  .number(counts.views)
                  .number(counts.viewers),
          in -> new Counts(in.number(), in.number(), in.number(), in.number()));

  public long get(Measure measure) {
    return switch (measure) {
      case LIKES -> likes;
      case FAVORITES -> favorites;
      case VIEWS -> views;
    };
  }

  public Counts plus(Counts other) {
    return new Counts(
        likes + other.likes,
        favorites + other.favorites,
        views + other.views,
        viewers + other.viewers);
  }
}
