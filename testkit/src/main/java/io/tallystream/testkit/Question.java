package io.tallystream.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.time.temporal.ChronoUnit.HOURS;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A request to a read route, which both the {@link Model} and the {@link Api} can answer. */
public record Question(String route, List<Map.Entry<String, String>> parameters) {
  /** Reads a path with its query, such as {@code /v1/items?item=a&item=b}. */
  public static Question of(String target) {
    String[] parts = target.split("[?&]", -1);
    var question = new Question(parts[0], List.of());
    for (int i = 1; i < parts.length; i++) {
      String[] pair = parts[i].split("=", 2);
      question = question.with(pair[0], URLDecoder.decode(pair[1], UTF_8));
    }
    return question;
  }

  public Question with(String name, Object value) {
    return withEach(name, List.of(value.toString()));
  }

  public Question withEach(String name, List<String> values) {
    var more = new ArrayList<>(parameters);
    values.forEach(value -> more.add(Map.entry(name, value)));
    return new Question(route, more);
  }

  public Question between(LocalDate from, LocalDate to) {
    return with("from", from).with("to", to);
  }

  public boolean has(String name) {
    return find(name).isPresent();
  }

  /** Where a range of {@code hours} starts. */
  public Instant firstHour() {
    Instant until = find("until").map(Instant::parse).orElseGet(Instant::now);
    return until.truncatedTo(HOURS).minus(Long.parseLong(get("hours")) - 1, HOURS);
  }

  /** Whether {@code with} names this. */
  public boolean wants(String extra) {
    return List.of(find("with").orElse("").split(",", -1)).contains(extra);
  }

  /** The stored format of the first release that answers it: 1 for 1.0, and 2 for 1.1. */
  public int format() {
    boolean isTop = route.equals("/v1/top");
    if (List.of("/v1/users", "/v1/notifications", "/v1/owners/series").contains(route)
        || wants("votes")
        || wants("counts")
        || has("among")
        || (isTop && (!Sums.PLAIN.contains(get("by")) || all("tag").size() > 1 || has("owner")))
        || (!isTop && has("by"))) {
      return 3;
    }
    return List.of("/v1/items/series", "/v1/owners", "/v1/inbox", "/v1/calendar").contains(route)
            || Stream.of("with", "reaction", "tag", "hours", "track").anyMatch(this::has)
        ? 2
        : 1;
  }

  public List<String> all(String name) {
    return parameters.stream()
        .filter(parameter -> parameter.getKey().equals(name))
        .map(Map.Entry::getValue)
        .toList();
  }

  public Optional<String> find(String name) {
    for (Map.Entry<String, String> parameter : parameters) {
      if (parameter.getKey().equals(name)) {
        return Optional.of(parameter.getValue());
      }
    }
    return Optional.empty();
  }

  public String get(String name) {
    return find(name).orElseThrow();
  }

  public LocalDate day(String name) {
    return LocalDate.parse(get(name));
  }

  /** The field that holds this route's list, if the list comes in pages. */
  Optional<String> pagedField() {
    return switch (route) {
      case "/v1/likers", "/v1/active/users" -> Optional.of("users");
      case "/v1/history" -> Optional.of("items");
      case "/v1/messages" -> Optional.of("messages");
      case "/v1/inbox" -> Optional.of("channels");
      case "/v1/notifications" -> Optional.of("groups");
      default -> Optional.empty();
    };
  }

  /** The path with its query. */
  @Override
  public String toString() {
    return parameters.isEmpty()
        ? route
        : parameters.stream()
            .map(pair -> pair.getKey() + "=" + URLEncoder.encode(pair.getValue(), UTF_8))
            .collect(joining("&", route + "?", ""));
  }
}
