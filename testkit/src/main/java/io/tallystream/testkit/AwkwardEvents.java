package io.tallystream.testkit;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Seeded events that collide as often as they can: few subjects, few instants, ids that careless
 * code merges or splits, and copies.
 */
public final class AwkwardEvents {
  /** The zone whose midnights and clock changes the events crowd around. */
  public static final ZoneId ZONE = ZoneId.of("Europe/Berlin");

  // The last two of the first line sort one way as UTF-16 and the other way as UTF-8.
  private static final List<String> IDS =
      Stream.of(
              List.of("abc", "ABC", "abc ", "ab\u00e7", "abc\u0327", "\uff5e", "\ud83d\udc4d"),
              List.of("7", "007", "-7", "9007199254740992", "9007199254740993", "1e3", "null"),
              List.of("a", "a:b", "{3}", "*", " ", "a,b&c=d+%20", "'\"\\", "<b>", "x\ny", "x\0y"))
          .flatMap(List::stream)
          .toList();

  /** Five days each around a leap day, the 23-hour day and the 25-hour day. */
  private static final List<LocalDate> DAYS =
      Stream.of("2024-02-27", "2024-03-29", "2024-10-25")
          .map(LocalDate::parse)
          .flatMap(first -> first.datesUntil(first.plusDays(5)))
          .toList();

  private static final int EVENTS_PER_ERASE = 250;
  private static final long HOUR = 3_600_000;
  private static final List<Long> AFTER_MIDNIGHT = List.of(-1L, 0L, 1L, 2 * HOUR, 23 * HOUR);

  private final Random random;
  private final List<String> users = ids("u", 40, Event.MAX_ID_BYTES);
  private final List<String> items = ids("i", 130, Event.MAX_SUBJECT_BYTES);
  private final List<String> channels = ids("c", 28, Event.MAX_SUBJECT_BYTES);
  private final List<Event> events = new ArrayList<>();

  private AwkwardEvents(long seed) {
    random = new Random(seed);
    List.of(users, items, channels).forEach(ids -> Collections.shuffle(ids, random));
  }

  /** About {@code count} events and a fifth as many copies, shuffled. All have their time. */
  public static List<Event> generate(long seed, int count) {
    return new AwkwardEvents(seed).generate(count);
  }

  private List<Event> generate(int count) {
    // The first user is never erased, and views more items than a history keeps.
    items.forEach(item -> add(Event.view(users.get(0), item).withId("tour").at(time())));
    // The second views one item again and again, and is erased up to some time among those views.
    IntStream.range(0, 40)
        .forEach(n -> add(Event.view(users.get(1), items.get(0)).withId("again" + n).at(time())));
    add(Event.erase(users.get(1)).at(time()));
    add(Event.erase(users.get(2)).at(Instant.parse("2024-12-01T00:00:00Z")));
    for (int n = 0; n < count / EVENTS_PER_ERASE; n++) {
      add(Event.erase(users.get(3 + random.nextInt(8))).at(time()));
    }
    for (int n = 0; n < count; n++) {
      addAny(n);
    }
    Collections.shuffle(events, random);
    return events;
  }

  private void addAny(int n) {
    String user = pick(users);
    String item = pick(items);
    String channel = pick(channels);
    switch (random.nextInt(20)) {
      case 0, 1, 2 -> add(Event.like(user, item).at(time()));
      case 3, 4 -> add(Event.unlike(user, item).at(time()));
      case 5, 6 -> add(Event.favorite(user, item).at(time()));
      case 7 -> add(Event.unfavorite(user, item).at(time()));
      case 8, 9, 10 -> add(Event.view(sometimesNobody(user), item).withId("v" + n).at(time()));
      case 11 -> add(Event.view(sometimesNobody(user), item).at(time()));
      case 12 -> addViewsThatShareAToken(item, "shared" + n);
      case 13, 14 -> add(Event.login(user).at(time()));
      case 15, 16 -> addMessage(Event.message(sometimesNobody(user), channel, text()), n);
      // Without an id, a message has no known place among ties, so it gets a time of its own.
      case 17 -> add(Event.message(user, channel, text()).at(time().plusMillis(3L * (n + 1))));
      default -> add(Event.read(user, channel).at(time()));
    }
  }

  private void addViewsThatShareAToken(String item, String token) {
    add(Event.view(null, item).withId(token).at(time()));
    add(Event.view(users.get(random.nextInt(5)), item).withId(token).at(time()));
    add(Event.view(users.get(5 + random.nextInt(5)), item).withId(token).at(time()));
  }

  private void addMessage(Event message, int n) {
    String id = pick(IDS) + "/" + n;
    add(message.withId(id).at(time()));
    if (random.nextInt(4) == 0) {
      // In another channel, the same id names another message.
      String channel = random.nextInt(5) == 0 ? pick(channels) : message.channel();
      add(new Event(EventType.RETRACT, null, null, channel, id, null, time()));
    }
  }

  private void add(Event event) {
    events.add(event);
    boolean needsToken = event.type() == EventType.VIEW || event.type() == EventType.MESSAGE;
    while ((!needsToken || event.id() != null) && random.nextInt(6) == 0) {
      events.add(event);
    }
  }

  private Instant time() {
    Instant midnight = DAYS.get(random.nextInt(DAYS.size())).atStartOfDay(ZONE).toInstant();
    return midnight.plusMillis(AFTER_MIDNIGHT.get(random.nextInt(AFTER_MIDNIGHT.size())));
  }

  private @Nullable String text() {
    return random.nextInt(4) == 0 ? null : pick(IDS) + pick(IDS);
  }

  private @Nullable String sometimesNobody(String user) {
    return random.nextInt(6) == 0 ? null : user;
  }

  /** Strongly favours the start of the list, so that some pairs meet again and again. */
  private String pick(List<String> ids) {
    return ids.get((int) (Math.pow(random.nextDouble(), 3) * ids.size()));
  }

  private static List<String> ids(String prefix, int count, int longest) {
    var ids = new ArrayList<>(IDS);
    ids.add(prefix.repeat(longest));
    IntStream.range(ids.size(), count).forEach(n -> ids.add(prefix + n));
    return ids;
  }
}
