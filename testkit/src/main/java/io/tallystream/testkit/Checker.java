package io.tallystream.testkit;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

/**
 * Holds the stores against a {@link Model}. A check throws an {@link AssertionError} that names the
 * first differences and the seed.
 */
public final class Checker {
  private static final int SHOWN = 10;
  private static final int ASKERS = 6;
  private static final int MAX_LIMIT = 1000;
  private static final List<String> NAMED_BY_DATA =
      List.of(".reactions", ".votes", ".voted", ".values", ".counts");

  private final Model model;
  private final long seed;
  private final int format;

  /** The seed is the one that made the events. It also picks page sizes, ranges and samples. */
  public Checker(Model model, long seed) {
    this(model, seed, Integer.MAX_VALUE);
  }

  /** One that keeps to the routes, parameters and tables of the release with this format. */
  public Checker(Model model, long seed, int format) {
    this.model = model;
    this.seed = seed;
    this.format = format;
  }

  /** One that keeps to release 1.0. */
  public static Checker ofRelease1(Model model, long seed) {
    return new Checker(model, seed, 1);
  }

  /** Asks every read route about every user, item, channel and day. */
  public void checkRedis(Api api) {
    checkRedisSample(api, Integer.MAX_VALUE);
  }

  /** Asks every read route about at most {@code sample} users, items, channels and days each. */
  public void checkRedisSample(Api api, int sample) {
    var random = new Random(seed);
    var askers = Executors.newFixedThreadPool(ASKERS);
    try {
      var asked = new ArrayList<CompletableFuture<Optional<String>>>();
      for (Question question : Questions.about(model, seed, sample)) {
        if (question.format() <= format) {
          int extra = random.nextInt(4);
          asked.add(CompletableFuture.supplyAsync(() -> ask(api, question, extra), askers));
        }
      }
      report("Redis", asked.stream().flatMap(answer -> answer.join().stream()).toList());
    } finally {
      askers.shutdownNow();
    }
  }

  /** How the reply differs from the model, if it does. */
  private Optional<String> ask(Api api, Question question, int extraPerPage) {
    JsonNode expected = model.answer(question);
    Question asked =
        question
            .pagedField()
            .map(field -> question.with("limit", smallLimit(expected.path(field), extraPerPage)))
            .orElse(question);
    try {
      return difference(expected, inModelOrder(asked, api.answer(asked)))
          .map(difference -> difference + ", in " + asked);
    } catch (AssertionError refusal) {
      return Optional.of(refusal.toString());
    }
  }

  /** Compares every row of every table. */
  public void checkMysql(String jdbcUrl) {
    var found = new ArrayList<String>();
    for (ReportTable table : ReportTable.values()) {
      if (table.format > format) {
        continue;
      }
      Set<List<String>> missing = model.rows(table).collect(toCollection(HashSet::new));
      var extra = new ArrayList<List<String>>();
      ReportTable.select(
          jdbcUrl,
          "SELECT " + table.columns + " FROM " + table,
          row -> {
            if (!missing.remove(row)) {
              extra.add(row);
            }
          });
      if (!missing.isEmpty() || !extra.isEmpty()) {
        found.add(
            "%s lacks %s and should not have %s".formatted(table, some(missing), some(extra)));
      }
    }
    report("MySQL", found);
  }

  /**
   * The first place where a reply lacks what is expected. Its objects may have more fields, but for
   * those whose names are data, such as {@code reactions}.
   */
  public static Optional<String> difference(JsonNode expected, JsonNode reply) {
    return difference("reply", expected, reply);
  }

  private static Optional<String> difference(String path, JsonNode expected, JsonNode actual) {
    if (expected.isObject() && actual.isObject()) {
      if (NAMED_BY_DATA.stream().anyMatch(path::endsWith) && actual.size() > expected.size()) {
        return Optional.of("%s is %s and should be %s".formatted(path, actual, expected));
      }
      return expected
          .propertyStream()
          .flatMap(
              field ->
                  difference(
                      path + "." + field.getKey(), field.getValue(), actual.path(field.getKey()))
                      .stream())
          .findFirst();
    } else if (expected.isArray() && actual.isArray()) {
      return IntStream.range(0, Math.max(expected.size(), actual.size()))
          .boxed()
          .flatMap(i -> difference(path + "[" + i + "]", expected.path(i), actual.path(i)).stream())
          .findFirst();
    }
    // As text, since a number that was parsed and one that was computed differ in width.
    return shown(expected).equals(shown(actual))
        ? Optional.empty()
        : Optional.of("%s is %s and should be %s".formatted(path, shown(actual), shown(expected)));
  }

  private static String shown(JsonNode value) {
    return value.isMissingNode() ? "absent" : value.toString();
  }

  /** Small enough that most lists take several pages, and large enough that none takes hundreds. */
  private static int smallLimit(JsonNode entries, int extra) {
    return Math.min(MAX_LIMIT, 1 + entries.size() / 8 + extra);
  }

  private static JsonNode inModelOrder(Question question, JsonNode reply) {
    if (question.route().equals("/v1/active/users")) {
      List<String> users =
          reply.path("users").valueStream().map(JsonNode::asText).sorted().toList();
      users.forEach(((ObjectNode) reply).putArray("users")::add);
    }
    return reply;
  }

  private static String some(Collection<List<String>> rows) {
    return rows.size() + " rows " + rows.stream().map(List::toString).sorted().limit(3).toList();
  }

  private void report(String store, List<String> found) {
    if (!found.isEmpty()) {
      List<String> first = found.stream().limit(SHOWN).map("%.500s"::formatted).toList();
      throw new AssertionError(
          "%s differs from the model in %d places, with seed %d:\n  %s"
              .formatted(store, found.size(), seed, String.join("\n  ", first)));
    }
  }
}
