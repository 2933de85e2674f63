package io.tallystream.redis;

import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static io.tallystream.facts.ViewFacts.VISITS;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.Latest;
import io.tallystream.facts.MessageFacts;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ScoreFacts.ScoreKey;
import io.tallystream.facts.ShardFacts.Upkeep;
import io.tallystream.facts.ViewFacts.Viewer;
import io.tallystream.facts.ViewFacts.Visits;
import io.tallystream.projection.Checkpoint;
import io.tallystream.projection.Store.Outcome;
import io.tallystream.query.Paging;
import io.tallystream.query.RebuildingException;
import io.tallystream.query.Tallies;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import io.tallystream.query.internal.Subscription;
import io.tallystream.testkit.TestServers;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class RedisStoreTest {
  private static final Fact TWO_LIKES =
      ITEM_TOTALS.fact(ScoreKey.of("p"), Score.plain(Counts.of(2, 0, 0, 0)));

  private static final int WAITERS = 2_000;

  private final Namespace namespace = TestServers.newNamespace();
  private final ShardKeys keys = new ShardKeys(namespace, 0);
  private final Redis redis = Redis.open(TestServers.redis().toString());
  private final RedisStore store = new RedisStore(redis, namespace, new SimpleMeterRegistry());

  private static Checkpoint at(String stamp) {
    return new Checkpoint(
        Layout.DEFAULT,
        "topic",
        "generation",
        stamp,
        Checkpoint.Phase.READY,
        7,
        0,
        1,
        Upkeep.ZERO,
        "me");
  }

  @BeforeEach
  void claim() {
    assertThat(store.claim(0)).isTrue();
    assertThat(store.begin(0, at("a"))).isEqualTo(Outcome.DONE);
  }

  @AfterEach
  void close() {
    redis.close();
  }

  private String likes() {
    return redis.call(jedis -> jedis.hget(keys.item("p"), "likes"));
  }

  @Test
  void aWriteStoresItsFactsWithItsCheckpointAndMayBeSentTwice() {
    assertThat(store.write(0, at("a"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.DONE);
    assertThat(store.write(0, at("a"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.DONE);

    assertThat(likes()).isEqualTo("2");
    assertThat(store.checkpoint(0)).contains(at("b"));
  }

  @Test
  void aWriteThatExpectsAnotherCheckpointChangesNothing() {
    assertThat(store.write(0, at("x"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.REFUSED);
    store.dropCheckpoint(0);
    assertThat(store.write(0, at("a"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.REFUSED);

    assertThat(likes()).isNull();
  }

  @Test
  void aWriterWhoseLeaseRanOutIsRefusedAndCannotReleaseItsSuccessor() {
    var successor = new RedisStore(redis, namespace, new SimpleMeterRegistry());
    assertThat(successor.claim(0)).isFalse();
    redis.call(jedis -> jedis.pexpire(keys.lock(), 1));
    await().until(() -> successor.claim(0));

    assertThat(store.write(0, at("a"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.REFUSED);
    store.release(0);

    assertThat(store.claim(0)).isFalse();
    assertThat(likes()).isNull();
  }

  @Test
  void aLeaseThatRanOutAndThatNobodyTookGoesOn() {
    redis.call(jedis -> jedis.pexpire(keys.lock(), 1));
    await().until(() -> !redis.call(jedis -> jedis.exists(keys.lock())));

    assertThat(store.write(0, at("a"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.DONE);

    assertThat(likes()).isEqualTo("2");
    assertThat(new RedisStore(redis, namespace, new SimpleMeterRegistry()).claim(0)).isFalse();
    assertThat(redis.<Long>call(jedis -> jedis.pttl(keys.lock()))).isPositive();
  }

  @Test
  void aReadOfATypeThatIsBeingFilledInIsRefusedWhileOthersGoOn() {
    var shards = new Shards(redis, namespace);
    Function<String, String> readNeeding =
        type ->
            shards.read(
                reading ->
                    reading
                        .needing(type)
                        .onShard(0, List.of(Command.of("HGET", keys.item("p"), "likes")))
                        .get(0)
                        .text());
    store.write(0, at("a"), at("b"), List.of(TWO_LIKES));
    redis.call(
        jedis ->
            jedis.hset(
                keys.checkpoint(), Map.of("projected", "item,item-day", "refilling", "day")));

    assertThat(readNeeding.apply("item-day")).isEqualTo("2");
    assertThatThrownBy(() -> readNeeding.apply("day"))
        .isInstanceOf(RebuildingException.class)
        .hasMessageContaining("has yet to fill in day");

    redis.call(jedis -> jedis.hset(keys.checkpoint(), "stamp", "written by 1.0"));
    assertThatThrownBy(() -> readNeeding.apply("item")).isInstanceOf(RebuildingException.class);
  }

  @Test
  void aReadWakesOneOfAChannelsWaitersAndStillNamesTheChannelToOldJars() throws Exception {
    var one = new Layout(1, Layout.DEFAULT.zone());
    var writer = new ShardWriter(store, one, 0);
    var heard = new CompletableFuture<String>();
    var subscribed = new CountDownLatch(1);
    try (var tallies = Tallies.open(TestServers.redis().toString(), namespace);
        var old =
            new Subscription(
                redis, ShardKeys.changes(namespace), heard::complete, subscribed::countDown)) {
      writer.write(IntStream.range(0, WAITERS).mapToObj(i -> seat("u" + i, 10)).toList());
      Paging page = Paging.first(1);
      String version = tallies.messages().inbox("u0", page).version();
      var waits =
          IntStream.range(0, WAITERS)
              .mapToObj(
                  i ->
                      tallies.messages().inboxChange("u" + i, page, version, Duration.ofMinutes(1)))
              .toList();
      old.start();
      subscribed.await();
      long before = scriptCallsAtRest();

      writer.write(List.of(seat("u7", 20)));

      assertThat(waits.get(7).get().channels().get(0).readAt()).isEqualTo(Instant.ofEpochMilli(20));
      assertThat(scriptCallsAtRest() - before).isBetween(1L, 49L);
      assertThat(heard.get()).isEqualTo("[\"@u7\",\"\",\"club\"]");
    }
  }

  private static Fact seat(String user, long readAt) {
    return MessageFacts.CHANNEL_STATE.fact(
        new MessageFacts.Reader(user, "club"),
        new MessageFacts.ChannelState(readAt, new Latest(1, true), Latest.NEVER, 0));
  }

  private long scriptCallsAtRest() {
    var last = new AtomicLong(-1);
    await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(300))
        .until(
            () -> {
              String stats = redis.call(jedis -> jedis.info("commandstats"));
              long calls =
                  Long.parseLong(
                      stats.replaceAll("(?s).*cmdstat_evalsha(?:_ro)?:calls=(\\d+).*", "$1"));
              return last.getAndSet(calls) == calls;
            });
    return last.get();
  }

  @Test
  void aKeyOfTheWrongTypeAsksForARebuild() {
    redis.call(jedis -> jedis.set(keys.item("p"), "by hand"));

    assertThat(store.write(0, at("a"), at("b"), List.of(TWO_LIKES))).isEqualTo(Outcome.REFUSED);
    assertThat(store.checkpoint(0)).isEmpty();
  }

  @Test
  void aBatchMayExceedWhatLuaCanUnpackAndHistoriesAreTrimmed() {
    List<Fact> views =
        IntStream.range(0, 5_000)
            .mapToObj(
                i ->
                    VISITS.fact(new Viewer("u", "p" + i), new Visits(List.of(), 0, 1, i, i, false)))
            .toList();

    store.write(0, at("a"), at("b"), views);

    assertThat(redis.<List<String>>call(jedis -> jedis.zrange(keys.viewHistory("u"), 0, -1)))
        .hasSize(100)
        .startsWith("p4900");
  }

  @Test
  void aWipeTakesItsOwnShardAlone() {
    List<Fact> items =
        IntStream.range(0, 5_000)
            .mapToObj(
                i -> ITEM_TOTALS.fact(ScoreKey.of("p" + i), Score.plain(Counts.of(1, 0, 0, 0))))
            .toList();
    store.write(0, at("a"), at("0"), items);
    String other = new ShardKeys(namespace, 1).item(keys.prefix());
    redis.call(jedis -> jedis.set(other, "stays"));
    byte[] notUtf8 = (keys.prefix() + "caf\u00e9 \"\0\\ \u00ff").getBytes(ISO_8859_1);
    redis.call(jedis -> jedis.set(notUtf8, notUtf8));

    int step = 0;
    while (store.wipe(0, at("" + step), at("" + (step + 1))) == Outcome.MORE) {
      assertThat(++step).isLessThan(1_000);
    }

    assertThat(step).isGreaterThan(1);
    assertThat(redis.<Set<String>>call(jedis -> jedis.keys(namespace + ":*")))
        .containsExactlyInAnyOrder(keys.checkpoint(), keys.lock(), other);
  }
}
