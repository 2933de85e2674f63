package io.tallystream.testkit;

import static com.fasterxml.jackson.databind.node.JsonNodeFactory.instance;
import static io.tallystream.core.EventType.FAVORITE;
import static io.tallystream.core.EventType.LIKE;
import static io.tallystream.core.EventType.UNFAVORITE;
import static io.tallystream.core.EventType.UNLIKE;
import static io.tallystream.core.EventType.VIEW;
import static java.util.Comparator.comparing;
import static java.util.function.BinaryOperator.maxBy;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallystream.core.EventType;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** Likes, favorites and views. Whatever counts is kept as the event that makes it count. */
final class ItemModel {
  private static final int VIEWED_ITEMS_KEPT = 100;

  private final Map<String, List<Deed>> byItem;
  private final Map<String, List<Deed>> byUser;
  private final Map<LocalDate, List<Deed>> byDay;

  ItemModel(List<Deed> deeds) {
    List<Deed> counted =
        Stream.of(
                standing(deeds, LIKE, UNLIKE), standing(deeds, FAVORITE, UNFAVORITE), views(deeds))
            .flatMap(Function.identity())
            .toList();
    byItem = counted.stream().collect(groupingBy(Deed::item));
    byUser = counted.stream().collect(groupingBy(Deed::user));
    byDay = counted.stream().collect(groupingBy(Deed::day));
  }

  private static Stream<Deed> standing(List<Deed> deeds, EventType adds, EventType removes) {
    Comparator<Deed> wins = comparing(Deed::time).thenComparing(deed -> deed.type() == removes);
    Map<List<String>, Deed> latest = new HashMap<>();
    deeds.stream()
        .filter(deed -> deed.type() == adds || deed.type() == removes)
        .forEach(deed -> latest.merge(List.of(deed.user(), deed.item()), deed, maxBy(wins)));
    return latest.values().stream().filter(deed -> deed.type() == adds);
  }

  private static Stream<Deed> views(List<Deed> deeds) {
    Set<List<String>> seen = new HashSet<>();
    return only(VIEW, deeds)
        .filter(
            view -> view.id().isEmpty() || seen.add(List.of(view.item(), view.user(), view.id())));
  }

  JsonNode items(Question question) {
    ObjectNode reply = instance.objectNode();
    ArrayNode items = reply.putArray("items");
    for (String item : question.all("item")) {
      List<Deed> deeds = byItem.getOrDefault(item, List.of());
      ObjectNode entry = items.addObject().put("item", item);
      entry.put("likes", count(LIKE, deeds)).put("favorites", count(FAVORITE, deeds));
      entry.put("views", count(VIEW, deeds)).put("viewers", viewers(deeds));
      for (String user : question.all("user")) {
        entry.put("liked", only(LIKE, deeds).anyMatch(deed -> deed.user().equals(user)));
        entry.put("favorited", only(FAVORITE, deeds).anyMatch(deed -> deed.user().equals(user)));
      }
    }
    return reply;
  }

  JsonNode likers(Question question) {
    List<Deed> deeds = byItem.getOrDefault(question.get("item"), List.of());
    return list("user", Deed::user, only(kind(question), deeds), Long.MAX_VALUE);
  }

  JsonNode history(Question question) {
    EventType kind = kind(question);
    List<Deed> deeds = byUser.getOrDefault(question.get("user"), List.of());
    return list(
        "item", Deed::item, only(kind, deeds), kind == VIEW ? VIEWED_ITEMS_KEPT : Long.MAX_VALUE);
  }

  JsonNode top(Question question) {
    EventType by = EventType.of(question.get("by").replaceAll("s$", ""));
    LocalDate from = question.find("from").map(LocalDate::parse).orElse(LocalDate.MIN);
    LocalDate to = question.find("to").map(LocalDate::parse).orElse(LocalDate.MAX);
    Map<String, Long> counts =
        byDay.entrySet().stream()
            .filter(day -> !day.getKey().isBefore(from) && !day.getKey().isAfter(to))
            .flatMap(day -> only(by, day.getValue()))
            .collect(groupingBy(Deed::item, counting()));
    ObjectNode reply = instance.objectNode();
    ArrayNode items = reply.putArray("items");
    counts.entrySet().stream()
        .sorted(
            Map.Entry.<String, Long>comparingByValue()
                .thenComparing(Map.Entry::getKey, Deed.BYTE_ORDER)
                .reversed())
        .limit(Long.parseLong(question.find("limit").orElse("20")))
        .forEach(top -> items.addObject().put("item", top.getKey()).put("count", top.getValue()));
    return reply;
  }

  Stream<List<?>> statsRows() {
    return byItem.values().stream()
        .map(
            deeds ->
                List.of(
                    deeds.get(0).item(),
                    count(LIKE, deeds),
                    count(FAVORITE, deeds),
                    count(VIEW, deeds),
                    viewers(deeds)));
  }

  Stream<List<?>> dailyRows() {
    return byDay.values().stream()
        .flatMap(day -> day.stream().collect(groupingBy(Deed::item)).values().stream())
        .map(
            deeds ->
                List.of(
                    deeds.get(0).item(),
                    deeds.get(0).day(),
                    count(LIKE, deeds),
                    count(FAVORITE, deeds),
                    count(VIEW, deeds)));
  }

  Stream<List<?>> reactionRows() {
    return byItem.values().stream()
        .flatMap(List::stream)
        .filter(deed -> deed.type() != VIEW)
        .map(deed -> List.of(deed.type().label(), deed.item(), deed.user(), deed.time()));
  }

  /** Lists each id once, at its latest time. */
  private static JsonNode list(
      String field, Function<Deed, String> id, Stream<Deed> deeds, long most) {
    ObjectNode reply = instance.objectNode();
    ArrayNode entries = reply.putArray(field + "s");
    Set<String> listed = new HashSet<>();
    for (Deed deed : deeds.sorted(Deed.newestFirst(id)).toList()) {
      if (listed.size() < most && listed.add(id.apply(deed))) {
        entries.addObject().put(field, id.apply(deed)).put("time", deed.spelledTime());
      }
    }
    return reply.put("total", entries.size());
  }

  private static EventType kind(Question question) {
    return EventType.of(question.find("kind").orElse("like"));
  }

  private static Stream<Deed> only(EventType type, List<Deed> deeds) {
    return deeds.stream().filter(deed -> deed.type() == type);
  }

  private static long count(EventType type, List<Deed> deeds) {
    return only(type, deeds).count();
  }

  private static long viewers(List<Deed> deeds) {
    return only(VIEW, deeds).map(Deed::user).filter(user -> !user.isEmpty()).distinct().count();
  }
}
