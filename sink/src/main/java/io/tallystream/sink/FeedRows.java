package io.tallystream.sink;

import static java.util.Collections.nCopies;
import static java.util.Objects.requireNonNullElse;

import io.tallystream.core.Layout;
import io.tallystream.core.Text;
import io.tallystream.query.internal.Chunks;
import io.tallystream.query.items.Names;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.UnableToExecuteStatementException;

/**
 * Looks up the rows of some items, always by a key, so a popular item costs what any other does.
 */
final class FeedRows {
  private static final int KEYS_PER_STATEMENT = 500;

  private final Handle handle;
  private final List<String> items;
  private final Names names = new Names();

  FeedRows(Handle handle, List<String> items) {
    this.handle = handle;
    this.items = items;
  }

  /** Runs a statement whose rows start with an item, and gives each item the rest of its rows. */
  Map<String, List<List<String>>> byItem(String statement, String... first) {
    return grouped(
        select(
            forEach(statement, "?", items.size()),
            Stream.concat(Stream.of(first), items.stream()).toList()));
  }

  /** The same for rows of an item, a name and a value, within the limits on names. */
  Map<String, Map<String, String>> named(String statement, String kind) {
    String sql = forEach(statement, "?", items.size()) + " LIMIT " + (Names.MOST_IN_A_READ + 1);
    Map<String, Map<String, String>> found = byName(select(sql, items));
    found.forEach((item, its) -> names.note(new Names.Of("item", item, kind), its.size()));
    return found;
  }

  /** The user's own rows, which can only be under names that the items have. */
  Map<String, Map<String, String>> own(
      String statement, String user, Map<String, Map<String, String>> named) {
    List<String> keys = new ArrayList<>();
    named.forEach(
        (item, its) ->
            its.keySet().forEach(name -> keys.addAll(List.of(item, SqlTexts.digest(name, user)))));
    return byName(
        Chunks.of(keys, 2 * KEYS_PER_STATEMENT).stream()
            .flatMap(some -> select(forEach(statement, "(?,?)", some.size() / 2), some).stream())
            .toList());
  }

  /** For each item, the times and users of its newest three likes, newest first. */
  Map<String, List<List<String>>> likers(Layout layout) {
    List<String> keys = new ArrayList<>();
    for (String item : items) {
      String shard = Integer.toString(layout.shardOf(item));
      keys.addAll(List.of(shard, item, shard, item));
    }
    String each = String.join(" UNION ALL ", nCopies(items.size(), Sql.named("feed.likers")));
    return grouped(
        select(
            "SELECT * FROM (" + each + ") AS newest ORDER BY reacted_at DESC, user_id DESC", keys));
  }

  /** Whether the user is banned, for each shard that knows of a ban or an unban. */
  Map<Integer, Boolean> bans(String user) {
    return select(Sql.named("feed.bans"), List.of(user)).stream()
        .collect(
            Collectors.toMap(row -> Integer.valueOf(row.get(0)), row -> row.get(1).equals("1")));
  }

  private static String forEach(String statement, String mark, int count) {
    return Sql.named("feed." + statement).replace("<each>", String.join(",", nCopies(count, mark)));
  }

  private static Map<String, List<List<String>>> grouped(List<List<String>> rows) {
    Map<String, List<List<String>>> found = new HashMap<>();
    rows.forEach(
        row ->
            found
                .computeIfAbsent(row.get(0), any -> new ArrayList<>())
                .add(row.subList(1, row.size())));
    return found;
  }

  private static Map<String, Map<String, String>> byName(List<List<String>> rows) {
    Map<String, Map<String, String>> found = new HashMap<>();
    rows.forEach(
        row ->
            found
                .computeIfAbsent(row.get(0), any -> new TreeMap<>(Text.BYTE_ORDER))
                .put(row.get(1), row.get(2)));
    return found;
  }

  /** NULL comes as the empty text. */
  private List<List<String>> select(String sql, List<String> arguments) {
    try (var statement = handle.getConnection().prepareStatement(sql)) {
      for (int i = 0; i < arguments.size(); i++) {
        statement.setString(i + 1, arguments.get(i));
      }
      List<List<String>> rows = new ArrayList<>();
      try (ResultSet result = statement.executeQuery()) {
        int width = result.getMetaData().getColumnCount();
        while (result.next()) {
          List<String> row = new ArrayList<>(width);
          for (int column = 1; column <= width; column++) {
            row.add(requireNonNullElse(result.getString(column), ""));
          }
          rows.add(row);
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new UnableToExecuteStatementException(e, null);
    }
  }
}
