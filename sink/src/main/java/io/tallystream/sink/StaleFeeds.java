package io.tallystream.sink;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.core.TallyException;
import io.tallystream.core.progress.Sampler;
import io.tallystream.projection.Checkpoint;
import io.tallystream.query.InvalidQueryException;
import io.tallystream.query.RebuildingException;
import io.tallystream.query.StoreUnavailableException;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import io.tallystream.query.items.Extra;
import io.tallystream.query.items.Items;
import io.tallystream.query.items.MeasuredItem;
import io.tallystream.query.items.NamedMeasure;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.stream.Collectors;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * Feeds that go on while Redis cannot answer. Items whose shard is being rebuilt, or whose Redis is
 * silent for half a second, come from MySQL and are marked as stale. It is thread-safe: open one
 * and share it.
 */
public final class StaleFeeds implements AutoCloseable {
  private static final Duration REDIS_PATIENCE = Duration.ofMillis(500);

  /**
   * One item of a feed. A stale one has null for {@code liked}, {@code favorited}, {@code reacted}
   * and {@code voted} if the user is banned, since MySQL has no rows of theirs.
   */
  public record Entry(MeasuredItem measured, boolean stale) {}

  private final Namespace namespace;
  private final Redis redis;
  private final Items fresh;
  private final Checkpoints checkpoints;
  private final ReadPool mysql;

  /** As MySQL last told it. It only decides which items Redis is asked about together. */
  private volatile @Nullable Layout known;

  private StaleFeeds(String redisUri, Database database, Namespace namespace) {
    this.namespace = namespace;
    redis = Redis.open(redisUri, REDIS_PATIENCE);
    fresh = new Items(new Shards(redis, namespace));
    checkpoints = new Checkpoints(new Schema(database, namespace), namespace);
    mysql = new ReadPool(database);
  }

  /** Takes the values of the settings {@code redis} and {@code mysql}. It only reads either. */
  public static StaleFeeds open(String redisUri, String jdbcUrl, Namespace namespace) {
    return new StaleFeeds(redisUri, new Database(jdbcUrl), namespace);
  }

  /**
   * Like {@link Items#feed(String, List, Set, Set)}. The call itself waits for Redis, and the
   * future for MySQL. It fails with {@link StoreUnavailableException} if neither can answer.
   */
  public CompletableFuture<List<Entry>> feed(
      @Nullable String user, List<String> items, Set<Extra> with, Set<NamedMeasure> measures) {
    var wanted = new MysqlFeed.Wanted(user, with, measures);
    try {
      return CompletableFuture.completedFuture(fromRedis(items, wanted));
    } catch (StoreUnavailableException ofRedis) {
      Layout layout = known;
      CompletableFuture<List<Entry>> feed =
          layout != null
              ? mixed(layout, items, wanted)
              : mysql
                  .read(handle -> layoutOf(checkpoints(handle)))
                  .thenComposeAsync(found -> mixed(found, items, wanted), Sampler.THREADS);
      return feed.exceptionallyCompose(
          failure -> CompletableFuture.failedFuture(both(ofRedis, failure)));
    }
  }

  private List<Entry> fromRedis(List<String> items, MysqlFeed.Wanted wanted) {
    return fresh.feed(wanted.user(), items, wanted.with(), wanted.measures()).stream()
        .map(measured -> new Entry(measured, false))
        .toList();
  }

  private CompletableFuture<List<Entry>> mixed(
      Layout layout, List<String> items, MysqlFeed.Wanted wanted) {
    Map<String, Entry> found = shardByShard(layout, items, wanted);
    List<String> rest = items.stream().distinct().filter(item -> !found.containsKey(item)).toList();
    if (rest.isEmpty()) {
      return CompletableFuture.completedFuture(
          items.stream().map(item -> requireNonNull(found.get(item))).toList());
    }
    return mysql.read(
        handle -> {
          Map<Integer, Checkpoint> stored = checkpoints(handle);
          var stale = new MysqlFeed(handle, layoutOf(stored), stored, rest, wanted);
          return items.stream()
              .map(item -> found.computeIfAbsent(item, any -> new Entry(stale.answer(item), true)))
              .toList();
        });
  }

  /** What Redis can give. A server that has failed is not asked about its other shards. */
  private Map<String, Entry> shardByShard(
      Layout layout, List<String> items, MysqlFeed.Wanted wanted) {
    Map<String, Entry> found = new HashMap<>();
    Set<String> failed = new HashSet<>();
    for (var own : items.stream().collect(Collectors.groupingBy(layout::shardOf)).entrySet()) {
      String server = "";
      try {
        server = redis.serverOf(new ShardKeys(namespace, own.getKey()).checkpoint()).toString();
        if (!failed.contains(server)) {
          fromRedis(own.getValue(), wanted)
              .forEach(entry -> found.put(entry.measured().item().counts().item(), entry));
        }
      } catch (StoreUnavailableException e) {
        if (!(e instanceof RebuildingException)) {
          failed.add(server);
        }
      }
    }
    return found;
  }

  private Map<Integer, Checkpoint> checkpoints(Handle handle) {
    return checkpoints.read(handle, 0, Layout.MAX_SHARDS - 1);
  }

  private Layout layoutOf(Map<Integer, Checkpoint> stored) {
    Layout layout =
        stored.entrySet().stream()
            .min(Map.Entry.comparingByKey())
            .orElseThrow(() -> new TallyException("it is being rebuilt, or no sink has run there"))
            .getValue()
            .layout();
    known = layout;
    return layout;
  }

  private static Throwable both(StoreUnavailableException ofRedis, Throwable failure) {
    Throwable cause =
        requireNonNullElse(
            failure instanceof CompletionException ? failure.getCause() : null, failure);
    return cause instanceof TallyException && !(cause instanceof InvalidQueryException)
        ? new StoreUnavailableException(
            ofRedis.getMessage() + ". MySQL cannot answer either: " + cause.getMessage(), cause)
        : cause;
  }

  /** Closes the connections, and fails the reads that still wait. */
  @Override
  public void close() {
    mysql.close();
    redis.close();
  }
}
