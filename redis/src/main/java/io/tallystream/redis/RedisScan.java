package io.tallystream.redis;

import static java.nio.charset.StandardCharsets.UTF_8;
import static redis.clients.jedis.params.ScanParams.SCAN_POINTER_START;

import io.tallystream.projection.verify.Differences;
import io.tallystream.projection.verify.Sheet;
import io.tallystream.projection.verify.Spot;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ShardKeys;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.params.ScanParams;
import redis.clients.jedis.resps.ScanResult;

/** Reads every cell of a shard with short commands. Each is read at a moment of its own. */
final class RedisScan {
  static final String BITMAP = "bitmap";

  private static final ScanParams MEMBERS_PER_STEP = new ScanParams().count(200);
  private static final Pattern BITMAP_NAME =
      Pattern.compile("(?s)(track:.+:)?(active|new):[0-9-]+:[0-9]+");

  /** What remains to be read of a key. */
  private record Rest(String key, String type, String cursor) {}

  private final Redis redis;
  private final ShardKeys keys;
  private final Sheet found;
  private final Differences differences;

  RedisScan(Redis redis, ShardKeys keys, Sheet found, Differences differences) {
    this.redis = redis;
    this.keys = keys;
    this.found = found;
    this.differences = differences;
  }

  void run() {
    var scan = new KeyScan(redis, redis.serverOf(keys.lock()), keys.prefix() + "*", List.of());
    while (!scan.isDone()) {
      List<String> names =
          scan.next(keys).stream()
              .flatMap(name -> text(name, () -> "key").stream())
              .filter(name -> !name.equals(keys.checkpoint()) && !name.equals(keys.lock()))
              .toList();
      List<Rest> unread = pipelined(names, this::askType);
      while (!unread.isEmpty()) {
        unread = pipelined(unread, this::askCells);
      }
    }
  }

  /** Sends one command for each, then takes the replies, which say what remains. */
  private <T> List<Rest> pipelined(
      List<T> all, BiFunction<AbstractPipeline, T, Supplier<Optional<Rest>>> ask) {
    return redis.call(
        keys.lock(),
        jedis -> {
          List<Supplier<Optional<Rest>>> replies = new ArrayList<>();
          try (AbstractPipeline pipeline = jedis.pipelined()) {
            all.forEach(each -> replies.add(ask.apply(pipeline, each)));
          }
          return replies.stream().flatMap(reply -> reply.get().stream()).toList();
        });
  }

  /** In Kvrocks a bitmap is a type of its own, which is read as a string is. */
  private Supplier<Optional<Rest>> askType(AbstractPipeline pipeline, String key) {
    Response<String> type = pipeline.type(key);
    return () ->
        Optional.of(new Rest(key, type.get().replace(BITMAP, "string"), SCAN_POINTER_START))
            .filter(rest -> !rest.type.equals("none"));
  }

  private Supplier<Optional<Rest>> askCells(AbstractPipeline pipeline, Rest rest) {
    byte[] key = bytes(rest.key);
    byte[] cursor = bytes(rest.cursor);
    return switch (rest.type) {
      case "hash" ->
          page(
              rest,
              pipeline.hscan(key, cursor, MEMBERS_PER_STEP),
              field -> note(rest, field.getKey(), new String(field.getValue(), UTF_8)));
      case "set" ->
          page(
              rest,
              pipeline.sscan(key, cursor, MEMBERS_PER_STEP),
              member -> note(rest, member, "1"));
      case "zset" ->
          page(
              rest,
              pipeline.zscan(key, cursor, MEMBERS_PER_STEP),
              member -> note(rest, member.getBinaryElement(), score(member.getScore())));
      default -> askWhole(pipeline, rest);
    };
  }

  private Supplier<Optional<Rest>> askWhole(AbstractPipeline pipeline, Rest rest) {
    if (!rest.type.equals("string")
        || !BITMAP_NAME.matcher(rest.key.substring(keys.prefix().length())).matches()) {
      found.set(new Spot(rest.key, rest.type, ""), "1");
      return Optional::empty;
    }
    Response<byte[]> bitmap = pipeline.get(bytes(rest.key));
    return () -> {
      // Twice a block, so that stray bits after its end are seen too.
      byte[] bits = Arrays.copyOf(new Reply(bitmap.get()).bytes(), 2 * ShardKeys.BLOCK_USERS / 8);
      // Redis counts a byte's bits from the highest, and BitSet from the lowest.
      BitSet.valueOf(bits).stream()
          .forEach(bit -> found.set(new Spot(rest.key, BITMAP, Integer.toString(bit ^ 7)), "1"));
      return Optional.empty();
    };
  }

  private static <T> Supplier<Optional<Rest>> page(
      Rest rest, Response<ScanResult<T>> reply, Consumer<T> note) {
    return () -> {
      ScanResult<T> page = reply.get();
      page.getResult().forEach(note);
      return page.isCompleteIteration()
          ? Optional.empty()
          : Optional.of(new Rest(rest.key, rest.type, page.getCursor()));
    };
  }

  private void note(Rest rest, byte[] member, String value) {
    text(member, () -> "member of " + Differences.quote(rest.key))
        .ifPresent(text -> found.set(new Spot(rest.key, rest.type, text), value));
  }

  /** A projection writes nothing but UTF-8, so anything else is a difference at any moment. */
  private Optional<String> text(byte[] bytes, Supplier<String> what) {
    String text = new String(bytes, UTF_8);
    if (Arrays.equals(bytes(text), bytes)) {
      return Optional.of(text);
    }
    differences.add("extra " + what.get() + ": " + Differences.quote(text) + " is not UTF-8");
    return Optional.empty();
  }

  /** A whole score is spelled as the facts spell it. */
  private static String score(double score) {
    return score == (long) score ? Long.toString((long) score) : Double.toString(score);
  }

  private static byte[] bytes(String text) {
    return text.getBytes(UTF_8);
  }
}
