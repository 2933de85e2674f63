package io.tallystream.ingest.replay;

import io.tallystream.core.EventType;
import io.tallystream.core.InvalidEventException;
import io.tallystream.core.Text;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What the columns of a log mean. Each method takes the text of the flag with its name, and throws
 * {@link MappingException} if that is malformed.
 */
public final class Mapping {
  static final String ANY_OTHER_TYPE = "*";

  final Map<Field, String> columns = new EnumMap<>(Field.class);
  final Map<Field, String> constants = new EnumMap<>(Field.class);

  /** By the log's name for a type, in lower case. Empty means skip. */
  final Map<String, Optional<EventType>> types = new HashMap<>();

  @Nullable EventType defaultType;
  @Nullable TimePattern timePattern;
  ZoneId zone = ZoneOffset.UTC;
  boolean verbatim;

  /** Starts with the columns that map themselves, and times in UTC. */
  public Mapping() {}

  /** Takes a field from a column or JSON path: {@code user=actor.login}. */
  public Mapping field(String assignment) {
    int equals = assignment.indexOf('=');
    if (equals < 0 || assignment.substring(equals + 1).isBlank()) {
      throw malformed("--field", assignment, "user=actor.login");
    }
    String path = assignment.substring(equals + 1).strip().replaceFirst("^\\$\\.", "");
    columns.put(unassigned(assignment.substring(0, equals)), path);
    return this;
  }

  /** Gives a field the same value in every row, or with an empty one, none. */
  public Mapping set(String assignment) {
    int equals = assignment.indexOf('=');
    if (equals < 0) {
      throw malformed("--set", assignment, "time=2020-01-01");
    }
    constants.put(unassigned(assignment.substring(0, equals)), assignment.substring(equals + 1));
    return this;
  }

  /** The type of rows that have none. */
  public Mapping type(String label) {
    defaultType = eventType("--type", label);
    return this;
  }

  /** Translates one of the log's types: {@code BOOKMARK=favorite}, {@code *=skip}. */
  public Mapping map(String assignment) {
    int equals = assignment.lastIndexOf('=');
    if (equals < 1) {
      throw malformed("--map", assignment, "BOOKMARK=favorite");
    }
    String theirs = assignment.substring(0, equals).strip().toLowerCase(Locale.ROOT);
    String label = assignment.substring(equals + 1).strip();
    Optional<EventType> ours =
        label.equalsIgnoreCase("skip") ? Optional.empty() : Optional.of(eventType("--map", label));
    if (!types.computeIfAbsent(theirs, unused -> ours).equals(ours)) {
      throw new MappingException("--map gives " + Text.quote(theirs) + " two meanings");
    }
    return this;
  }

  /** Reads times with a Java pattern. */
  public Mapping timeFormat(String pattern) {
    timePattern = new TimePattern(pattern);
    return this;
  }

  /** The zone of times that have no offset. */
  public Mapping zone(ZoneId zone) {
    this.zone = zone;
    return this;
  }

  /** Takes values such as {@code 1.2E+18} as they are written. */
  public Mapping verbatim() {
    verbatim = true;
    return this;
  }

  private Field unassigned(String label) {
    Field field = Field.named(label);
    if (columns.containsKey(field) || constants.containsKey(field)) {
      throw new MappingException(field + " is given twice by --field or --set");
    }
    return field;
  }

  private static EventType eventType(String flag, String label) {
    try {
      return EventType.of(label);
    } catch (InvalidEventException e) {
      throw new MappingException(flag + ": " + e.getMessage());
    }
  }

  private static MappingException malformed(String flag, String given, String example) {
    return new MappingException(
        "%s %s must look like %s %s".formatted(flag, Text.quote(given), flag, example));
  }
}
