package io.tallystream.query.internal;

import io.tallystream.query.Page;
import io.tallystream.query.Paging;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads sorted sets from the top down. A position is an entry, so changes never shift it. */
public final class Pages {
  private static final Script PAGES = Script.loadRead(Pages.class, "pages.lua");

  /** A sorted set, and the entry after which to go on. */
  public record From(String key, @Nullable Entry after) {}

  /** Consecutive entries of a sorted set that has {@code total} of them. */
  public record Slice(List<Entry> entries, long total) {
    /** The page that begins this slice, which must hold one entry more if there is one. */
    public <T> Page<T> page(int limit, Function<Entry, T> shown) {
      String next = entries.size() > limit ? entries.get(limit - 1).toCursor() : null;
      return new Page<>(entries.stream().limit(limit).map(shown).toList(), total, next);
    }
  }

  private Pages() {}

  public static @Nullable Entry start(Paging paging) {
    return paging.cursor() == null ? null : Entry.ofCursor(paging.cursor());
  }

  /** A page of the union of one sorted set in each of these shards. */
  public static <T> Page<T> page(
      Reading reading,
      List<Integer> shards,
      Function<ShardKeys, String> key,
      Paging paging,
      Function<Entry, T> shown) {
    return merge(reading, shards, key, start(paging), paging.limit() + 1)
        .page(paging.limit(), shown);
  }

  /** Up to {@code count} entries of the union of one sorted set in each of these shards. */
  public static Slice merge(
      Reading reading,
      List<Integer> shards,
      Function<ShardKeys, String> key,
      @Nullable Entry after,
      int count) {
    List<Reading.Call> calls =
        shards.stream()
            .map(
                shard ->
                    call(shard, List.of(new From(key.apply(reading.keys(shard)), after)), count))
            .toList();
    List<Slice> slices =
        reading.run(PAGES, calls).stream().map(reply -> slice(reply.get(0))).toList();
    return new Slice(
        slices.stream().flatMap(slice -> slice.entries().stream()).sorted().limit(count).toList(),
        slices.stream().mapToLong(Slice::total).sum());
  }

  /** Up to {@code count} entries of each of several sorted sets in one shard, in one call. */
  public static List<Slice> each(Reading reading, int shard, List<From> sets, int count) {
    return reading.run(PAGES, call(shard, sets, count)).stream().map(Pages::slice).toList();
  }

  private static Reading.Call call(int shard, List<From> sets, int count) {
    List<String> arguments = new ArrayList<>(List.of(Integer.toString(count)));
    for (From set : sets) {
      Entry after = set.after();
      arguments.add(after == null ? "" : Long.toString(after.score()));
      arguments.add(after == null ? "" : after.id());
    }
    return new Reading.Call(shard, sets.stream().map(From::key).toList(), arguments);
  }

  private static Slice slice(Reply reply) {
    List<Entry> entries =
        Chunks.of(reply.get(1).list(), 2).stream()
            .map(pair -> new Entry(pair.get(1).number(), pair.get(0).text()))
            .toList();
    return new Slice(entries, reply.get(0).number());
  }
}
