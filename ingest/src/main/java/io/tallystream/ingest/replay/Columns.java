package io.tallystream.ingest.replay;

import io.tallystream.core.Text;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Which of a row's columns holds each field. */
final class Columns {
  private static final int SHOWN = 40;
  private static final int[] NOWHERE = {};

  private final List<String> names;
  private final Mapping mapping;

  /** For each field, the columns that have an equal claim to it. */
  private final Map<Field, int[]> claims = new EnumMap<>(Field.class);

  Columns(List<String> names, Mapping mapping) {
    this.names = names;
    this.mapping = mapping;
    for (Field field : Field.values()) {
      claims.put(field, claimsTo(field));
    }
  }

  /** Lists the columns and the flags to try, to follow a message about a mapping. */
  static String advice(Collection<String> names) {
    return """

          columns found: %s
          name them with --field user=COLUMN (also item, channel, time, type, id, text);
          fill gaps with --type view or --set time=2020-01-01;
          without a header, use --columns user,item,_,time; see also --separator"""
        .formatted(names.isEmpty() ? "none" : list(names));
  }

  List<String> names() {
    return names;
  }

  boolean has(Field field) {
    return positions(field).length > 0;
  }

  /** The field's cell, which is empty if no column holds it. */
  Cell cell(Field field, List<Cell> cells) {
    int[] positions = positions(field);
    if (positions.length > 1) {
      List<String> rivals = IntStream.of(positions).mapToObj(names::get).toList();
      throw new Misfit(
          rivals.stream().distinct().count() == 1
              ? "%s is named twice, so %s is unclear; rename one, or in a table use --columns"
                  .formatted(Text.quote(rivals.get(0)), field)
              : "%s could be any of %s; choose with --field %s=COLUMN"
                  .formatted(field, list(rivals), field));
    }
    return positions.length == 0 ? Cell.EMPTY : cells.get(positions[0]);
  }

  /** How many fields have a column. */
  int recognized() {
    return (int) claims.keySet().stream().filter(this::has).count();
  }

  /** Refuses a table that lacks a column named by {@code --field}. */
  void requireStated() {
    mapping.columns.forEach(
        (field, name) -> {
          if (!has(field)) {
            throw new MappingException(
                "--field %s: there is no column %s%s"
                    .formatted(field, Text.quote(name), advice(names)));
          }
        });
  }

  /** Whether a row has, in each mapped column, a name for that column instead of a value. */
  boolean areNamedBy(List<String> row) {
    return row.size() >= names.size()
        && recognized() > 0
        && claims.keySet().stream()
            .allMatch(
                field ->
                    IntStream.of(positions(field))
                        .allMatch(
                            at ->
                                field.goesBy(row.get(at))
                                    || names.get(at).equalsIgnoreCase(row.get(at))));
  }

  /** Whether the cells have the table's width, two values or more, and something like a time. */
  boolean couldBeFilledBy(List<Cell> cells) {
    return cells.size() == names.size()
        && cells.stream().filter(cell -> !cell.isBlank()).count() >= Math.min(2, names.size())
        && IntStream.of(positions(Field.TIME))
            .allMatch(at -> cells.get(at).text().chars().anyMatch(Character::isDigit));
  }

  /** Says what was mapped and what was not, such as {@code user="uid"; ignoring "ip"}. */
  String describe() {
    List<String> mapped = new ArrayList<>();
    List<String> ignored = new ArrayList<>(names);
    claims.forEach(
        (field, positions) -> {
          if (positions.length == 1) {
            String name = names.get(positions[0]);
            mapped.add(field + (name.equals(field.toString()) ? "" : "=" + Text.quote(name)));
            ignored.removeIf(other -> (name + ".").startsWith(other + "."));
          }
        });
    ignored.removeIf(name -> name.isEmpty() || name.equals("_"));
    return String.join(", ", mapped) + (ignored.isEmpty() ? "" : "; ignoring " + list(ignored));
  }

  private int[] positions(Field field) {
    return claims.getOrDefault(field, NOWHERE);
  }

  private int[] claimsTo(Field field) {
    String stated = mapping.columns.get(field);
    if (mapping.constants.containsKey(field)) {
      return NOWHERE;
    } else if (stated != null) {
      int[] exact = where(stated::equals);
      return exact.length > 0 ? exact : where(name -> name.strip().equalsIgnoreCase(stated));
    }
    // After --field item=id, the column id is the item and must not also be the request token.
    Predicate<String> free =
        name -> mapping.columns.values().stream().noneMatch(name.strip()::equalsIgnoreCase);
    Predicate<String> own = name -> name.strip().equalsIgnoreCase(field.toString());
    Predicate<String> usual = field::goesBy;
    int[] named = where(own.and(free));
    return named.length > 0 ? named : where(usual.and(free));
  }

  private int[] where(Predicate<String> test) {
    return IntStream.range(0, names.size()).filter(at -> test.test(names.get(at))).toArray();
  }

  private static String list(Collection<String> names) {
    return names.stream().limit(SHOWN).map(Text::quote).collect(Collectors.joining(", "))
        + (names.size() > SHOWN ? " and more" : "");
  }
}
