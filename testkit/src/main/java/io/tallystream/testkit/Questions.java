package io.tallystream.testkit;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Questions to every read route about the users, items, channels and days of a model. */
final class Questions {
  private static final int IDS_PER_REQUEST = 200;
  private static final List<String> MEASURES = List.of("likes", "favorites", "views");

  private final Random random;
  private final List<String> users;
  private final List<String> items;
  private final List<String> channels;
  private final List<LocalDate> days;

  Questions(Model model, long seed, int sample) {
    random = new Random(seed);
    users = withStranger(choose(model.mentioned(Deed::user), sample));
    items = withStranger(choose(model.mentioned(Deed::item), sample));
    channels = withStranger(choose(model.mentioned(Deed::channel), sample));
    days = choose(model.days(), sample).stream().sorted().toList();
  }

  List<Question> all() {
    var all = new ArrayList<Question>();
    all.addAll(inGroups(Question.of("/v1/items"), "item", items));
    for (String item : items) {
      all.add(Question.of("/v1/likers").with("item", item));
      all.add(Question.of("/v1/likers?kind=favorite").with("item", item));
    }
    for (String user : users) {
      all.addAll(inGroups(Question.of("/v1/items").with("user", user), "item", items));
      all.addAll(inGroups(Question.of("/v1/unread").with("user", user), "channel", channels));
      for (String kind : List.of("like", "favorite", "view")) {
        all.add(Question.of("/v1/history").with("user", user).with("kind", kind));
      }
      for (LocalDate day : choose(days, 3)) {
        LocalDate on = day.plusDays(random.nextInt(3));
        all.add(Question.of("/v1/streak").with("user", user).with("on", on));
      }
    }
    channels.forEach(channel -> all.add(Question.of("/v1/messages").with("channel", channel)));
    for (String by : MEASURES) {
      all.add(Question.of("/v1/top").with("by", by));
      all.add(Question.of("/v1/top?limit=1000").with("by", by));
    }
    for (LocalDate day : days) {
      overRange(day, day).forEach(all::add);
      overRange(day.minusDays(random.nextInt(3)), day.plusDays(random.nextInt(4)))
          .forEach(all::add);
    }
    for (LocalDate day : choose(days, 3)) {
      overRange(day, day.plusDays(300)).forEach(all::add);
      overPeriods("day", day.minusDays(3), day.plusDays(10)).forEach(all::add);
      overPeriods("week", day.minusDays(10), day.plusDays(45)).forEach(all::add);
      overPeriods("month", day.minusDays(35), day.plusDays(250)).forEach(all::add);
    }
    return all;
  }

  private Stream<Question> overRange(LocalDate from, LocalDate to) {
    Stream<String> tops =
        MEASURES.stream().map(by -> "/v1/top?by=" + by + "&limit=" + (1 << random.nextInt(10)));
    Stream<String> actives =
        Stream.of("/v1/active", "/v1/active/users")
            .flatMap(route -> Stream.of(route, route + "?match=all"));
    return Stream.concat(tops, actives)
        .map(target -> Question.of(target).with("from", from).with("to", to));
  }

  private static Stream<Question> overPeriods(String period, LocalDate from, LocalDate to) {
    return Stream.of("/v1/active/series", "/v1/retention")
        .map(route -> Question.of(route).with("period", period).with("from", from).with("to", to));
  }

  private static List<Question> inGroups(Question question, String name, List<String> ids) {
    return IntStream.iterate(0, at -> at < ids.size(), at -> at + IDS_PER_REQUEST)
        .mapToObj(at -> ids.subList(at, Math.min(ids.size(), at + IDS_PER_REQUEST)))
        .map(group -> question.withEach(name, group))
        .toList();
  }

  /** Half are the first to be mentioned, among which are the busiest; half are drawn at random. */
  private <T> List<T> choose(List<T> from, int most) {
    var chosen = new ArrayList<>(from);
    Collections.shuffle(chosen.subList(Math.min(most / 2, from.size()), from.size()), random);
    return chosen.subList(0, Math.min(most, from.size()));
  }

  private static List<String> withStranger(List<String> ids) {
    return Stream.concat(ids.stream(), Stream.of("never mentioned")).toList();
  }
}
