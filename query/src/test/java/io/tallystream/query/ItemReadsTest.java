package io.tallystream.query;

import static io.tallystream.core.Measure.VIEWS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallystream.core.Measure;
import io.tallystream.query.internal.Chunks;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.query.internal.Shards;
import io.tallystream.query.internal.StoredHorizons;
import io.tallystream.query.items.By;
import io.tallystream.query.items.DayCounts;
import io.tallystream.query.items.Extra;
import io.tallystream.query.items.FeedItem;
import io.tallystream.query.items.Items;
import io.tallystream.query.items.Ranked;
import io.tallystream.testkit.Seed;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import redis.clients.jedis.Jedis;

class ItemReadsTest {
  private static final LocalDate DAY = LocalDate.parse("2024-01-10");
  private static final Instant NOON = Instant.parse("2024-01-10T12:00:00Z");
  private final Stocked store = new Stocked(3);
  private final Items items = store.tallies.items();

  @AfterEach
  void close() {
    store.close();
  }

  @Test
  void pagesOfAHistoryStayFullAcrossLongRunsOfHiddenItems() {
    var random = new Random(Seed.VALUE);
    List<String> visible = new ArrayList<>();
    for (int i = 5_000; i > 0; i--) {
      String item = "i" + (10_000 + i);
      store.zadd(store.keysOf(item).history("follow", "u"), 1 + i / 50, item);
      if (i > 4_990 || i < 40 || (i > 200 && i < 4_500) || random.nextBoolean()) {
        hide(item);
      } else {
        visible.add(item);
      }
    }
    for (int limit : List.of(7, visible.size(), 1_000)) {
      List<List<String>> pages = new ArrayList<>();
      String cursor = null;
      do {
        Page<TimedItem> page =
            store.tallies.reactions().history("follow", "u", new Paging(limit, cursor));
        pages.add(page.entries().stream().map(TimedItem::item).toList());
        cursor = page.next();
      } while (cursor != null);
      assertThat(pages).isEqualTo(Chunks.of(visible, limit));
    }
  }

  @Test
  void aHiddenItemLeavesAGapInAViewHistoryThatNoOlderOneFills() {
    for (int i = 1; i <= 120; i++) {
      store.zadd(store.keysOf("i" + i).viewHistory("u"), i, "i" + i);
    }
    List.of("i120", "i50", "i3").forEach(this::hide);
    assertThat(store.tallies.views().history("u", Paging.first(200)).entries())
        .extracting(TimedItem::item)
        .hasSize(98)
        .startsWith("i119")
        .endsWith("i21")
        .doesNotContain("i50");
  }

  @Test
  void aUsersReactionsAreNotThoseOfOneWhoseIdBeginsAlike() {
    String key = store.keysOf("p").reacted("p");
    List.of("\uD83D\uDE00", "\uFF21", ":", "a")
        .forEach(name -> store.zadd(key, 0, ShardKeys.sized("é") + name));
    List.of("é:", "é;", "ab", "ê").forEach(user -> store.zadd(key, 0, ShardKeys.sized(user) + "x"));
    FeedItem item = items.feed("é", List.of("p"), Set.of(Extra.REACTIONS)).get(0);
    assertThat(item.reacted()).containsExactly(":", "a", "\uFF21", "\uD83D\uDE00");
    assertThat(item.about()).isNull();
  }

  @Test
  void daysBehindAnyShardsHorizonAreRefused() {
    long midnight = DAY.atStartOfDay(ZoneOffset.UTC).toInstant().toEpochMilli();
    store.hset(store.keysOf("p").horizons(), "daily", "" + midnight);
    store.zadd(store.keysOf("p").hiddenTop(VIEWS.label(), DAY.toString()), 4, "p");
    var across = Days.ending(DAY, 2);
    List<Runnable> reads =
        List.of(
            () -> items.top(VIEWS, across, 5),
            () -> items.tagged("t").top(VIEWS, Days.ending(DAY.minusDays(1), 1), 5),
            () -> items.series("p", across));
    for (Runnable read : reads) {
      assertThatExceptionOfType(ForgottenException.class)
          .isThrownBy(read::run)
          .returns(DAY, ForgottenException::firstKept);
    }
    assertThat(items.series("p", Days.ending(DAY.plusDays(1), 2)))
        .containsExactly(new DayCounts(DAY, 0, 0, 4), new DayCounts(DAY.plusDays(1), 0, 0, 0));
  }

  @Test
  void hoursAreAnsweredOnlyIfEveryShardWithCountsKeepsThem() {
    var two = new Hours(2, NOON.plusSeconds(7_199));
    ShardKeys keys = store.keysOf("p");
    store.zadd(keys.top(VIEWS.label(), ShardKeys.ALL_TIME), 15, "p");
    assertThatThrownBy(() -> items.top(VIEWS, two, 5)).hasMessageContaining("tally upgrade");

    store.hset(keys.horizons(), "hours", "" + NOON.toEpochMilli());
    Map.of("11", 1, "12", 2, "13", 4, "14", 8)
        .forEach(
            (hour, views) -> store.zadd(keys.top(VIEWS.label(), DAY + "T" + hour), views, "p"));
    assertThat(items.top(VIEWS, two, 5)).containsExactly(new Ranked("p", 6));
    assertThatExceptionOfType(ForgottenException.class)
        .isThrownBy(() -> items.top(VIEWS, new Hours(3, two.until()), 5))
        .returns(NOON, ForgottenException::firstKept);
  }

  @Test
  void aNamespacesHorizonIsTheGreatestOfItsShards() {
    store.hset(store.keys(0).horizons(), "messages", "5");
    store.hset(store.keys(1).horizons(), "messages", "9");
    store.hset(store.keys(2).horizons(), "daily", "7");
    assertThat(StoredHorizons.read(new Shards(store.redis, store.namespace)))
        .isEqualTo(Map.of("messages", Instant.ofEpochMilli(9), "daily", Instant.ofEpochMilli(7)));
  }

  @Test
  void aTopOverEmptyDaysRunsFewScripts(@TempDir Path folder) {
    try (var server = Stocked.ownServer(folder);
        var own = new Stocked(server.uri().toString(), 8);
        var admin = new Jedis(server.uri())) {
      own.zadd(own.keysOf("p").top(VIEWS.label(), DAY.minusDays(5_000).toString()), 3, "p");
      assertThat(own.tallies.items().top(VIEWS, Days.ending(DAY, Days.MAX_DAYS), 1_000))
          .containsExactly(new Ranked("p", 3));
      assertThat(admin.info("commandstats")).containsPattern("cmdstat_evalsha:calls=\\d\\d,");
    }
  }

  @Test
  void theLastDayWithCountsIsFoundYearsBack() {
    assertThat(items.lastDay()).isEmpty();
    assertThat(store.tallies.activity().lastDay()).isEmpty();
    List.of(VIEWS, Measure.LIKES)
        .forEach(by -> store.zadd(store.keys(0).top(by.label(), ShardKeys.ALL_TIME), 1, "p"));
    store.zadd(store.keys(0).top(VIEWS.label(), DAY.minusDays(1).toString()), 1, "p");
    store.zadd(store.keys(2).top(Measure.LIKES.label(), DAY.toString()), 1, "q");
    List.of(DAY.plusDays(30), DAY).forEach(day -> store.login(1, day));
    assertThat(items.lastDay()).contains(DAY);
    assertThat(store.tallies.activity().lastDay()).contains(DAY.plusDays(30));
    assertThat(store.tallies.activity().firstDay()).contains(DAY);

    store.zadd(store.keys(1).top(VIEWS.label(), DAY.minusDays(400).toString()), 1, "r");
    assertThat(items.tops().firstDay(By.of(VIEWS))).contains(DAY.minusDays(400));
    assertThat(items.tops().lastDay(By.of(VIEWS))).contains(DAY.minusDays(1));
    assertThat(items.tagged("none").lastDay(By.of(VIEWS))).isEmpty();
  }

  private void hide(String item) {
    store.redis.call(jedis -> jedis.sadd(store.keysOf(item).hidden(), item));
  }
}
