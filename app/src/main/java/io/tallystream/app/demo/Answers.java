package io.tallystream.app.demo;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallystream.core.TallyException;
import java.io.IOException;
import java.io.PrintWriter;
import java.net.URI;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import org.jdbi.v3.core.Jdbi;
import org.jdbi.v3.core.locator.ClasspathSqlLocator;

/** Asks what an application would, and prints each question beside the way to ask it. */
public final class Answers {
  private static final String ITEM = "    %-26s %6s likes %6s favorites %7s views %6s viewers%n";

  private final ObjectMapper json = new ObjectMapper();
  private final URI api;
  private final String jdbcUrl;
  private final PrintWriter out;

  public Answers(URI api, String jdbcUrl, PrintWriter out) {
    this.api = api;
    this.jdbcUrl = jdbcUrl;
    this.out = out;
  }

  public void print() {
    out.println("\nFrom Redis, over HTTP");
    printItems();
    printActivity();
    printUnread();
    out.println("\nFrom MySQL");
    printTable();
  }

  private void printItems() {
    List<String> top = ask("Most liked", "/v1/top?by=likes&limit=3").findValuesAsText("item");
    for (JsonNode item : get("/v1/items?item=" + String.join("&item=", top)).required("items")) {
      out.printf(
          ITEM,
          item.required("item").asText(),
          item.required("likes"),
          item.required("favorites"),
          item.required("views"),
          item.required("viewers"));
    }
  }

  private void printActivity() {
    LocalDate yesterday = LocalDate.now(ZoneOffset.UTC).minusDays(1);
    String week = "/v1/active?from=" + yesterday.minusDays(6) + "&to=" + yesterday;
    out.printf("    %s users%n", ask("Active in the last week", week).required("count"));
    out.printf("    %s users%n", ask("Active 7 days in a row", week + "&match=all").get("count"));
    JsonNode streak = ask("A login streak", "/v1/streak?user=" + Sample.REGULAR);
    out.printf("    %s days%n", streak.required("current"));
  }

  private void printUnread() {
    String channels = Sample.CHANNELS.stream().map(name -> "&channel=" + name).collect(joining());
    JsonNode unread = ask("Unread badges", "/v1/unread?user=" + Sample.REGULAR + channels);
    for (JsonNode channel : unread.required("channels")) {
      out.printf("    %-26s %6s%n", channel.get("channel").asText(), channel.get("unread"));
    }
  }

  private void printTable() {
    String sql = ClasspathSqlLocator.create().locate(Answers.class, "most-liked").strip();
    out.println("  " + sql);
    Jdbi.create(jdbcUrl)
        .withHandle(handle -> handle.createQuery(sql).mapToMap().list())
        .forEach(row -> out.printf(ITEM, row.values().toArray()));
  }

  private JsonNode ask(String question, String target) {
    out.printf("  %s: GET %s%n", question, target);
    return get(target);
  }

  private JsonNode get(String target) {
    try (var reply = api.resolve(target).toURL().openStream()) {
      return json.readTree(reply);
    } catch (IOException e) {
      throw new TallyException("GET " + target + " failed: " + e.getMessage(), e);
    }
  }
}
