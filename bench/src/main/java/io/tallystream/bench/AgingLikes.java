package io.tallystream.bench;

import io.tallystream.core.Event;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Likes of the last 24 hours, all different, on items that appear one after another. There is an
 * item for every 100 likes and a user for every 20. Nine likes in ten go to a recent item, by
 * Zipf's law of its age, and the tenth to any. Each item has an owner and two tags.
 */
final class AgingLikes {
  private static final int LIKES_PER_ITEM = 100;
  private static final int RECENT = 5_000;
  private static final long DAY = Duration.ofDays(1).toMillis();

  /** A prime above any number of users, so that an item's likers do not repeat. */
  private static final long STRIDE = 2_147_483_647;

  private final int count;
  private final int users;
  private final int[] likesOfItem;

  AgingLikes(int count) {
    this.count = count;
    users = Math.max(count / 20, RECENT);
    likesOfItem = new int[count / LIKES_PER_ITEM + 1];
  }

  int count() {
    return count;
  }

  Stream<Event> descriptions() {
    return IntStream.range(0, likesOfItem.length)
        .mapToObj(
            i ->
                Event.describe(
                    "item-" + i, "user-" + i % (users / 50), List.of("a" + i % 7, "b" + i % 50)));
  }

  /** Read it once: it counts each item's likes as it goes. */
  Stream<Event> likes() {
    var random = new SplittableRandom(Workload.SEED);
    Instant start = Instant.now().minusMillis(DAY);
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              int shown = i / LIKES_PER_ITEM + 1;
              int item =
                  random.nextInt(10) == 0
                      ? random.nextInt(shown)
                      : shown - (int) Math.pow(Math.min(shown, RECENT), random.nextDouble());
              long user =
                  (new SplittableRandom(item).nextInt(users) + STRIDE * likesOfItem[item]++)
                      % users;
              return Event.like("user-" + user, "item-" + item)
                  .at(start.plusMillis(DAY * i / count));
            });
  }

  /** Different items of the older half. */
  int[] oldItems(int howMany, SplittableRandom random) {
    return random
        .ints(0, Math.max(howMany, likesOfItem.length / 2))
        .distinct()
        .limit(howMany)
        .toArray();
  }

  int likesOf(int item) {
    return item < likesOfItem.length ? likesOfItem[item] : 0;
  }

  String anyUser(SplittableRandom random) {
    return "user-" + random.nextInt(users);
  }
}
