package io.tallystream.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallystream.core.Details;
import io.tallystream.core.Event;
import io.tallystream.core.Kind;
import io.tallystream.core.Namespace;
import io.tallystream.core.Text;
import io.tallystream.facts.Span;
import io.tallystream.query.internal.ShardKeys;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import redis.clients.jedis.Pipeline;

/**
 * What the baselines send to Redis: the keys that Tallystream keeps, changed by increments, as an
 * application would. Within a batch, increments of one cell add up, and additions to one key go in
 * one command. Each item also needs a set of its viewers, to count them. Descriptions and user
 * numbers are kept on the heap, which spares the baselines a read.
 */
final class DirectWrites {
  /** How many events a baseline merges before it writes, under a backlog. */
  static final int BATCH = 20_000;

  private record About(String owner, List<String> tags) {}

  private record Count(String item, String measure, Span span) {}

  private final List<ShardKeys> shards =
      IntStream.range(0, Site.LAYOUT.shards())
          .mapToObj(shard -> new ShardKeys(Namespace.DEFAULT, shard))
          .toList();
  private final Map<String, About> descriptions = new HashMap<>();
  private final Map<String, Long> numbers = new HashMap<>();
  private final long[] userCounts = new long[Site.LAYOUT.shards()];

  private final Map<Count, Long> counts = new HashMap<>();
  private final Map<String, Map<String, Long>> increments = new HashMap<>();
  private final Map<String, Map<String, Double>> scores = new HashMap<>();
  private final Map<String, Map<String, Double>> histories = new HashMap<>();
  private final Map<String, List<String>> viewers = new HashMap<>();

  ShardKeys keysOf(String subject) {
    return shards.get(Site.LAYOUT.shardOf(subject));
  }

  /** Sends what cannot merge, and keeps the rest for {@link #flush}. */
  void add(Event event, Pipeline redis) {
    String user = requireNonNullElse(event.user(), "");
    String subject = requireNonNullElse(event.item(), requireNonNullElse(event.channel(), user));
    ShardKeys keys = keysOf(subject);
    long time = requireNonNull(event.time()).toEpochMilli();
    switch (event.type()) {
      case VIEW -> {
        count(subject, "views", time, 1);
        viewers.computeIfAbsent(subject, any -> new ArrayList<>()).add(user);
        of(histories, keys.viewHistory(user)).put(subject, (double) time);
      }
      case LIKE -> {
        count(subject, "likes", time, 1);
        redis.sadd(keys.reactors(Kind.LIKE, subject), user);
        redis.zadd(keys.reactorsByTime(Kind.LIKE, subject), (double) time, user);
        redis.zadd(keys.history(Kind.LIKE, user), (double) time, subject);
        ring(subject, "", time);
      }
      case UNLIKE -> {
        count(subject, "likes", time, -1);
        redis.srem(keys.reactors(Kind.LIKE, subject), user);
        redis.zrem(keys.reactorsByTime(Kind.LIKE, subject), user);
        redis.zrem(keys.history(Kind.LIKE, user), subject);
      }
      case VOTE -> {
        Details vote = event.details();
        count(subject, "vote:" + vote.text("name"), time, vote.number("value"));
        of(increments, keys.votes(subject)).merge(vote.text("value"), 1L, Long::sum);
        redis.hset(
            keys.voted(subject), ShardKeys.sized(user) + vote.text("name"), vote.text("value"));
      }
      case REACT -> {
        String name = event.details().text("reaction");
        of(increments, keys.reactions(subject)).merge(name, 1L, Long::sum);
        of(scores, keys.reactorsByTime(name, subject)).put(user, (double) time);
        of(scores, keys.history(name, user)).put(subject, (double) time);
        of(scores, keys.reacted(subject)).put(ShardKeys.sized(user) + name, 0.0);
        ring(subject, name, time);
      }
      case DESCRIBE -> {
        var about = new About(event.details().text("owner"), event.details().texts("tags"));
        descriptions.put(subject, about);
        redis.hset(
            keys.about(subject), Map.of("owner", about.owner, "tags", Text.jsonArray(about.tags)));
      }
      case LOGIN -> login(user, Site.LAYOUT.dayOf(time), redis);
      case MESSAGE -> {
        of(scores, keys.messages(subject)).put(event.id(), (double) time);
        of(scores, keys.sent(user, subject)).put(event.id(), (double) time);
        redis.hset(
            keys.bodies(subject),
            event.id(),
            "{\"user\":\"" + user + "\",\"text\":\"" + event.text() + "\"}");
      }
      case READ -> redis.hset(keys.markers(subject), user, Long.toString(time));
      default -> throw new IllegalArgumentException("the workload has no " + event.type());
    }
  }

  /** Sends all that has merged. */
  void flush(Pipeline redis) {
    counts.forEach((count, by) -> send(count, by, redis));
    increments.forEach((key, own) -> own.forEach((field, by) -> redis.hincrBy(key, field, by)));
    scores.forEach(redis::zadd);
    viewers.forEach(
        (item, users) ->
            redis.sadd(keysOf(item).prefix() + "viewers:" + item, users.toArray(String[]::new)));
    histories.forEach(
        (key, own) -> {
          redis.zadd(key, own);
          redis.zremrangeByRank(key, 0, -ShardKeys.VIEW_HISTORY - 1);
        });
    Stream.of(counts, increments, scores, viewers, histories).forEach(Map::clear);
  }

  private void count(String item, String measure, long time, long by) {
    for (Span span :
        List.of(
            Span.ALL_TIME, Span.of(Site.LAYOUT.dayOf(time)), Span.hour(time / Span.HOUR_MILLIS))) {
      counts.merge(new Count(item, measure, span), by, Long::sum);
    }
  }

  private void send(Count count, long by, Pipeline redis) {
    ShardKeys keys = keysOf(count.item);
    String span = count.span.toString();
    About about = requireNonNullElse(descriptions.get(count.item), new About("", List.of()));
    redis.zincrby(keys.top(count.measure, span), (double) by, count.item);
    about.tags.forEach(
        tag -> redis.zincrby(keys.tagTop(count.measure, span, tag), (double) by, count.item));
    if (count.span.unit() == Span.Unit.ALL_TIME) {
      redis.hincrBy(keys.item(count.item), count.measure, by);
      redis.zincrby(keys.ownerTop(count.measure, about.owner), (double) by, count.item);
      of(increments, keys.owner(about.owner)).merge(count.measure, by, Long::sum);
    } else if (count.span.unit() == Span.Unit.DAY) {
      of(increments, keys.ownerDays(count.measure, about.owner)).merge(span, by, Long::sum);
    }
  }

  private void ring(String item, String reaction, long time) {
    About about = descriptions.get(item);
    if (about != null) {
      of(scores, keysOf(item).bell(about.owner))
          .merge(ShardKeys.group(item, reaction), (double) time, Math::max);
    }
  }

  private void login(String user, LocalDate day, Pipeline redis) {
    ShardKeys keys = keysOf(user);
    Long number = numbers.get(user);
    if (number == null) {
      number = userCounts[Site.LAYOUT.shardOf(user)]++;
      numbers.put(user, number);
      redis.hset(keys.userNumbers(user), user, number.toString());
      redis.hset(keys.userIds(number), number.toString(), user);
      redis.setbit(
          keys.firstActive(day, number / ShardKeys.BLOCK_USERS),
          number % ShardKeys.BLOCK_USERS,
          true);
    }
    redis.setbit(
        keys.active(day, number / ShardKeys.BLOCK_USERS), number % ShardKeys.BLOCK_USERS, true);
  }

  private static <V> Map<String, V> of(Map<String, Map<String, V>> byKey, String key) {
    return byKey.computeIfAbsent(key, any -> new HashMap<>(2));
  }
}
