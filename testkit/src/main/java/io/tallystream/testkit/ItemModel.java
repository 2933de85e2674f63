package io.tallystream.testkit;

import static com.fasterxml.jackson.databind.node.JsonNodeFactory.instance;
import static io.tallystream.core.EventType.FAVORITE;
import static io.tallystream.core.EventType.LIKE;
import static io.tallystream.core.EventType.REACT;
import static io.tallystream.core.EventType.VIEW;
import static io.tallystream.core.EventType.VIEWED;
import static io.tallystream.core.EventType.VOTE;
import static io.tallystream.testkit.Deed.only;
import static java.util.Comparator.comparing;
import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallystream.core.EventType;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Who reacted to, voted on and viewed what. Whatever counts is kept as the event that makes it
 * count.
 */
final class ItemModel {
  private static final int VIEWED_ITEMS_KEPT = 100;

  private final Map<String, List<Deed>> byItem;
  private final Map<String, List<Deed>> byUser;
  private final Sums sums;
  private final CatalogModel catalog;

  /** Users are shown all of their own that is {@code standing}, and others what is counted. */
  ItemModel(List<Deed> standing, List<Deed> counted, Sums sums, CatalogModel catalog) {
    this.sums = sums;
    this.catalog = catalog;
    byItem = counted.stream().collect(groupingBy(Deed::item));
    byUser = standing.stream().collect(groupingBy(Deed::user));
  }

  JsonNode items(Question question, ChannelModel channels) {
    ObjectNode reply = instance.objectNode();
    ArrayNode items = reply.putArray("items");
    List<String> users = question.all("user");
    for (String item : question.all("item")) {
      ObjectNode entry = items.addObject().put("item", item);
      Sums.PLAIN.forEach(measure -> entry.put(measure, sums.get(item, measure)));
      entry.put("viewers", viewers(item));
      for (String user : users) {
        List<Deed> own = of(user).stream().filter(deed -> deed.item().equals(item)).toList();
        entry.put("liked", only(LIKE, own).findAny().isPresent());
        entry.put("favorited", only(FAVORITE, own).findAny().isPresent());
        if (question.wants("reactions")) {
          ArrayNode reacted = entry.putArray("reacted");
          only(REACT, own).map(Deed::name).sorted(Deed.BYTE_ORDER).forEach(reacted::add);
        }
        if (question.wants("votes")) {
          ObjectNode voted = entry.putObject("voted");
          only(VOTE, own).forEach(vote -> voted.put(vote.name(), vote.amount()));
        }
      }
      if (question.wants("about")) {
        String owner = catalog.owner(item);
        entry.put("hidden", catalog.isHidden(item)).put("owner", owner.isEmpty() ? null : owner);
        catalog.tags(item).forEach(entry.putArray("tags")::add);
      }
      if (question.wants("reactions")) {
        reactions(item).forEach(entry.putObject("reactions")::put);
      }
      if (question.wants("likers")) {
        Stream<Deed> newest = only(LIKE, on(item)).sorted(Deed.newestFirst(Deed::user)).limit(3);
        newest.map(Deed::user).forEach(entry.putArray("likers")::add);
      }
      if (question.wants("votes")) {
        entry.set("votes", votes(item));
      }
      if (question.wants("counts")) {
        sums.named("count", item::equals).forEach(entry.putObject("counts")::put);
      }
      if (question.wants("messages")) {
        entry.put("messages", channels.in(item).count());
      }
    }
    return reply;
  }

  JsonNode likers(Question question) {
    List<Deed> likers =
        newest(question, on(question.get("item")), Deed::user).stream()
            .filter(deed -> !question.has("among") || question.all("among").contains(deed.user()))
            .toList();
    return list("user", Deed::user, likers).put("total", likers.size());
  }

  /** Hidden items are in the total, unless it is of views. */
  JsonNode history(Question question, LocalDate firstDayOfViews) {
    List<Deed> all =
        newest(question, of(question.get("user")), Deed::item).stream()
            .filter(deed -> kind(question) != VIEW || !deed.day().isBefore(firstDayOfViews))
            .limit(kind(question) == VIEW ? VIEWED_ITEMS_KEPT : Long.MAX_VALUE)
            .toList();
    List<Deed> shown = all.stream().filter(deed -> !catalog.isHidden(deed.item())).toList();
    int total = kind(question) == VIEW ? shown.size() : all.size();
    return list("item", Deed::item, shown).put("total", total);
  }

  Stream<List<?>> statsRows() {
    Stream<String> viewed = byItem.keySet().stream().filter(item -> viewers(item) > 0);
    return Stream.concat(sums.itemsWithPlain(), viewed)
        .distinct()
        .map(
            item ->
                Stream.concat(sums.plainRow(item, List.of(item)).stream(), Stream.of(viewers(item)))
                    .toList());
  }

  Stream<List<?>> voteRows() {
    return byItem.values().stream()
        .flatMap(deeds -> only(VOTE, deeds))
        .map(vote -> List.of(vote.item(), vote.name(), vote.user(), vote.amount(), vote.time()));
  }

  Stream<List<?>> reactionRows() {
    return byItem.values().stream()
        .flatMap(List::stream)
        .filter(deed -> deed.type() == LIKE || deed.type() == FAVORITE)
        .map(deed -> List.of(deed.type().label(), deed.item(), deed.user(), deed.time()));
  }

  Stream<List<?>> namedReactionRows() {
    return byItem.values().stream()
        .flatMap(deeds -> only(REACT, deeds))
        .map(deed -> List.of(deed.item(), deed.name(), deed.user(), deed.time()));
  }

  Stream<List<?>> reactionStatsRows() {
    return byItem.keySet().stream()
        .flatMap(
            item ->
                reactions(item).entrySet().stream()
                    .map(total -> List.of(item, total.getKey(), total.getValue())));
  }

  private List<Deed> on(String item) {
    return byItem.getOrDefault(item, List.of());
  }

  private List<Deed> of(String user) {
    return byUser.getOrDefault(user, List.of());
  }

  private ObjectNode votes(String item) {
    ObjectNode names = instance.objectNode();
    only(VOTE, on(item))
        .collect(groupingBy(Deed::name))
        .forEach(
            (name, votes) -> {
              ObjectNode entry = names.putObject(name).put("count", votes.size());
              entry.put("sum", votes.stream().mapToLong(Deed::amount).sum());
              votes.stream()
                  .collect(groupingBy(vote -> Long.toString(vote.amount()), counting()))
                  .forEach(entry.putObject("values")::put);
            });
    return names;
  }

  private Map<String, Long> reactions(String item) {
    return only(REACT, on(item)).collect(groupingBy(Deed::name, counting()));
  }

  private long viewers(String item) {
    return ofKind(VIEW, on(item))
        .map(Deed::user)
        .filter(user -> !user.isEmpty())
        .distinct()
        .count();
  }

  /** What the question asks for: each id once, at its latest time, newest first. */
  private static List<Deed> newest(Question question, List<Deed> deeds, Function<Deed, String> id) {
    String reaction = question.find("reaction").orElse("");
    Stream<Deed> asked = ofKind(kind(question), deeds).filter(deed -> deed.name().equals(reaction));
    return Deed.winners(asked, id, comparing(Deed::time)).values().stream()
        .sorted(Deed.newestFirst(id))
        .toList();
  }

  private static ObjectNode list(String field, Function<Deed, String> id, List<Deed> deeds) {
    ObjectNode reply = instance.objectNode();
    ArrayNode entries = reply.putArray(field + "s");
    for (Deed deed : deeds) {
      entries.addObject().put(field, id.apply(deed)).put("time", deed.spelledTime());
    }
    return reply;
  }

  private static Stream<Deed> ofKind(EventType kind, List<Deed> deeds) {
    return kind == VIEW ? Stream.concat(only(VIEW, deeds), only(VIEWED, deeds)) : only(kind, deeds);
  }

  private static EventType kind(Question question) {
    return question.has("reaction") ? REACT : EventType.of(question.find("kind").orElse("like"));
  }
}
