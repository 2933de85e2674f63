package io.tallystream.app.http;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tallystream.core.Kind;
import io.tallystream.core.Measure;
import io.tallystream.query.Days;
import io.tallystream.query.Page;
import io.tallystream.query.Paging;
import io.tallystream.query.Tallies;
import io.tallystream.query.TimedItem;
import io.tallystream.query.activity.Activity;
import io.tallystream.query.activity.Match;
import io.tallystream.query.activity.Period;
import io.tallystream.query.items.Items;
import io.tallystream.query.messages.Message;
import io.tallystream.query.messages.Messages;
import io.tallystream.query.reactions.TimedUser;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The reads: each turns parameters into one call of {@link Tallies}, and names the result. */
public final class ReadRoutes {
  private static final int DEFAULT_LIMIT = 20;

  private enum History {
    LIKE,
    FAVORITE,
    VIEW
  }

  private record UserPage(List<TimedUser> users, long total, @Nullable String next) {}

  private record ItemPage(List<TimedItem> items, long total, @Nullable String next) {}

  private record MessagePage(List<Message> messages, long total, @Nullable String next) {}

  private record Counts(LocalDate start, long active, @JsonProperty("new") long newUsers) {}

  private final Tallies tallies;

  public ReadRoutes(Tallies tallies) {
    this.tallies = tallies;
  }

  public List<Route> routes() {
    return List.of(
        read("/v1/items", this::items, "item", "user"),
        read("/v1/likers", this::likers, "item", "kind", "limit", "cursor"),
        read("/v1/history", this::history, "user", "kind", "limit", "cursor"),
        read("/v1/top", this::top, "by", "from", "to", "limit"),
        read("/v1/active", this::active, "from", "to", "match"),
        read("/v1/active/users", this::activeUsers, "from", "to", "match", "limit", "cursor"),
        read("/v1/active/series", this::series, "from", "to", "period"),
        read("/v1/retention", this::retention, "from", "to", "period"),
        read("/v1/streak", this::streak, "user", "on"),
        read("/v1/messages", this::messages, "channel", "limit", "cursor"),
        Route.get("/v1/unread", this::unread, "user", "channel", "since", "wait"));
  }

  private static Route read(String path, Function<Parameters, Object> answer, String... names) {
    return Route.get(path, exchange -> exchange.reply(answer.apply(exchange.parameters())), names);
  }

  private Object items(Parameters given) {
    List<String> ids = given.all("item");
    Optional<String> user = given.text("user");
    Items items = tallies.items();
    return Map.of("items", user.isPresent() ? items.seenBy(user.get(), ids) : items.counts(ids));
  }

  private Object likers(Parameters given) {
    Kind kind = given.choice("kind", Kind.class).orElse(Kind.LIKE);
    Page<TimedUser> page = tallies.reactions().users(kind, given.required("item"), paging(given));
    return new UserPage(page.entries(), page.total(), page.next());
  }

  private Object history(Parameters given) {
    String user = given.required("user");
    Page<TimedItem> page =
        switch (given.choice("kind", History.class).orElse(History.LIKE)) {
          case LIKE -> tallies.reactions().history(Kind.LIKE, user, paging(given));
          case FAVORITE -> tallies.reactions().history(Kind.FAVORITE, user, paging(given));
          case VIEW -> tallies.views().history(user, paging(given));
        };
    return new ItemPage(page.entries(), page.total(), page.next());
  }

  private Object top(Parameters given) {
    Measure by = given.choice("by", Measure.class).orElseThrow(() -> Parameters.missing("by"));
    boolean allTime = given.text("from").isEmpty() && given.text("to").isEmpty();
    Items items = tallies.items();
    return Map.of(
        "items", allTime ? items.top(by, limit(given)) : items.top(by, days(given), limit(given)));
  }

  private Object active(Parameters given) {
    return Map.of("count", tallies.activity().count(days(given), match(given)));
  }

  private Object activeUsers(Parameters given) {
    return tallies.activity().users(days(given), match(given), paging(given));
  }

  private Object series(Parameters given) {
    return Map.of(
        "periods",
        tallies.activity().series(days(given), period(given)).stream()
            .map(each -> new Counts(each.start(), each.active(), each.newUsers()))
            .toList());
  }

  private Object retention(Parameters given) {
    return Map.of("cohorts", tallies.activity().retention(days(given), period(given)));
  }

  private Object streak(Parameters given) {
    String user = given.required("user");
    Activity activity = tallies.activity();
    return given
        .day("on")
        .map(on -> activity.streak(user, on))
        .orElseGet(() -> activity.streak(user));
  }

  private Object messages(Parameters given) {
    Page<Message> page = tallies.messages().list(given.required("channel"), paging(given));
    return new MessagePage(page.entries(), page.total(), page.next());
  }

  private void unread(Exchange exchange) {
    Parameters given = exchange.parameters();
    String user = given.required("user");
    List<String> channels = given.all("channel");
    Optional<String> since = given.text("since");
    Duration wait = given.seconds("wait", Exchange.MAX_WAIT).orElse(Duration.ZERO);
    Messages messages = tallies.messages();
    if (since.isEmpty() || wait.isZero()) {
      exchange.reply(messages.unread(user, channels));
    } else {
      exchange.later(messages.unreadChange(user, channels, since.get(), wait), exchange::reply);
    }
  }

  private static int limit(Parameters given) {
    return given.number("limit").orElse(DEFAULT_LIMIT);
  }

  private static Paging paging(Parameters given) {
    return new Paging(limit(given), given.text("cursor").orElse(null));
  }

  private static Days days(Parameters given) {
    return new Days(
        given.day("from").orElseThrow(() -> Parameters.missing("from")),
        given.day("to").orElseThrow(() -> Parameters.missing("to")));
  }

  private static Match match(Parameters given) {
    return given.choice("match", Match.class).orElse(Match.ANY);
  }

  private static Period period(Parameters given) {
    return given.choice("period", Period.class).orElse(Period.DAY);
  }
}
