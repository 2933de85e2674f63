package io.tallystream.bench;

import static java.util.Objects.requireNonNull;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The last hour of an app's events, the same on every run: 70% views, 10% likes and unlikes, 2.5%
 * votes, 2.5% named reactions, 10% logins and 5% messages and reads, by 200,000 users. The 50,000
 * items and 5,000 channels follow Zipf's law. Every event has a UUID and a time, which is up to a
 * minute out of order.
 *
 * @param hotShare the share of all events that are about the first item
 */
record Workload(int events, double hotShare, int users, int items) {
  static final int USERS = 200_000;
  static final int ITEMS = 50_000;
  static final long SEED = 1;

  private static final int CHANNELS = 5_000;
  private static final int OWNERS = 5_000;
  private static final int TAGS = 300;
  private static final List<String> REACTIONS = List.of("heart", "laugh", "wow");

  @SuppressWarnings("TimeInStaticInitializer") // All contenders of a run get the same events.
  private static final Instant END = Instant.now();

  private static final long HOUR = Duration.ofHours(1).toMillis();

  Workload(int events, double hotShare) {
    this(events, hotShare, USERS, ITEMS);
  }

  Stream<Event> stream() {
    var random = new SplittableRandom(SEED);
    return IntStream.range(0, events).mapToObj(i -> varied(random).at(time(i, random)));
  }

  /** Gives each item an owner and three tags. */
  List<Event> descriptions() {
    var random = new SplittableRandom(SEED);
    return IntStream.rangeClosed(1, items)
        .mapToObj(
            i ->
                Event.describe(
                        "item-" + i,
                        "user-" + random.nextInt(OWNERS),
                        random
                            .ints(0, TAGS)
                            .distinct()
                            .limit(3)
                            .mapToObj(tag -> "tag-" + tag)
                            .toList())
                    .at(END.minusMillis(2 * HOUR)))
        .toList();
  }

  /** One more event of this mix, without a time. */
  Event varied(SplittableRandom random) {
    Event event = next(random);
    int fifth = random.nextInt(5);
    if (event.type() != EventType.LIKE || fifth > 1) {
      return event;
    }
    String user = requireNonNull(event.user());
    String item = requireNonNull(event.item());
    return (fifth == 0
            ? Event.vote(user, item, "score", random.nextInt(10) < 7 ? 1 : -1)
            : Event.react(user, item, REACTIONS.get(random.nextInt(REACTIONS.size()))))
        .withId(requireNonNull(event.id()));
  }

  /** The same with likes in place of votes and reactions. */
  Event next(SplittableRandom random) {
    boolean hot = random.nextDouble() < hotShare;
    String user = "user-" + random.nextInt(users);
    String item = "item-" + (hot ? 1 : zipf(items, random));
    String channel = "channel-" + zipf(CHANNELS, random);
    int percent = random.nextInt(hot ? 85 : 100);
    Event event;
    if (percent < 70) {
      event = Event.view(user, item);
    } else if (percent < 85) {
      event = percent < 82 ? Event.like(user, item) : Event.unlike(user, item);
    } else if (percent < 95) {
      event = Event.login(user);
    } else {
      event =
          percent < 98
              ? Event.message(user, channel, "See you at the usual place at eight?")
              : Event.read(user, channel);
    }
    return event.withId(uuid(random));
  }

  static String user(SplittableRandom random) {
    return "user-" + random.nextInt(USERS);
  }

  static String item(SplittableRandom random) {
    return "item-" + zipf(ITEMS, random);
  }

  static String uuid(SplittableRandom random) {
    return new UUID(random.nextLong(), random.nextLong()).toString();
  }

  /** A rank from 1 to {@code count}, with a chance about proportional to 1 / rank. */
  private static int zipf(int count, SplittableRandom random) {
    return (int) Math.pow(count + 1, random.nextDouble());
  }

  private Instant time(int index, SplittableRandom random) {
    return END.minusMillis(HOUR * (events - index) / events + random.nextLong(60_000));
  }
}
