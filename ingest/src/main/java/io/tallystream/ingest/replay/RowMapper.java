package io.tallystream.ingest.replay;

import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.EventType;
import io.tallystream.core.Input;
import io.tallystream.core.InvalidEventException;
import io.tallystream.core.Text;
import io.tallystream.core.Times;
import io.tallystream.ingest.replay.Cell.Form;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Reads one row as an event. A bad value throws {@link InvalidEventException}, and a row that the
 * flags do not fit throws {@link Misfit}. Columns that the row's type does not use are not read.
 */
record RowMapper(Mapping mapping, Columns columns, List<Cell> cells) {
  // A hexadecimal id such as 12e45 has neither the point nor the plus.
  private static final Pattern ROUNDED = Pattern.compile("-?\\d([.,]\\d+[eE]\\+?|[eE]\\+)\\d+");
  private static final Pattern WHOLE = Pattern.compile("-?\\d+\\.0+");

  /** Text beyond this length could outgrow a whole event once JSON has escaped it. */
  private static final int SAFE_TEXT_LENGTH = Event.MAX_BYTES / 8;

  static boolean uses(EventType type, Field field) {
    return switch (field) {
      case TYPE, TIME -> true;
      case USER -> type != EventType.RETRACT;
      case ITEM -> type.input() == Input.LIKES || type == EventType.VIEW;
      case CHANNEL -> type.input() == Input.MESSAGES;
      case ID -> countsById(type) || type == EventType.RETRACT;
      case TEXT -> type == EventType.MESSAGE;
    };
  }

  static boolean countsById(EventType type) {
    return type == EventType.VIEW || type == EventType.MESSAGE;
  }

  /** The log's name for the row's type, which may be empty. */
  String typeName() {
    return cell(Field.TYPE).text().strip();
  }

  /** The row's type, or empty if it is to be skipped. */
  Optional<EventType> type() {
    String name = typeName();
    if (name.isEmpty()) {
      if (mapping.defaultType == null) {
        throw new Misfit("type is missing; add --type view, or --field type=COLUMN");
      }
      return Optional.of(mapping.defaultType);
    }
    String lower = name.toLowerCase(Locale.ROOT);
    Optional<EventType> mapped = mapping.types.get(lower);
    if (mapped != null) {
      return mapped;
    }
    Optional<EventType> ours = EventType.find(lower);
    if (ours.isPresent()) {
      return ours;
    } else if (mapping.types.containsKey(Mapping.ANY_OTHER_TYPE)) {
      return mapping.types.get(Mapping.ANY_OTHER_TYPE);
    }
    throw new Misfit(
        "type %s is unknown; add --map %s or --map %s"
            .formatted(Text.quote(name), Text.quote(name + "=view"), Text.quote(name + "=skip")));
  }

  Event event(EventType type) {
    var event =
        new Event(
            type,
            value(type, Field.USER),
            value(type, Field.ITEM),
            value(type, Field.CHANNEL),
            value(type, Field.ID),
            value(type, Field.TEXT),
            time());
    if (event.text() != null && event.text().length() > SAFE_TEXT_LENGTH) {
      EventJson.write(event.id() == null ? event.withId(DerivedIds.LONGEST) : event);
    }
    return event;
  }

  private @Nullable String value(EventType type, Field field) {
    if (!uses(type, field)) {
      return null;
    }
    Cell cell = cell(field);
    if (cell.form() == Form.LITERAL) {
      throw new InvalidEventException(
          "%s is %s in JSON, where it must be a string or an integer"
              .formatted(field, Text.quote(cell.text())));
    } else if (field != Field.TEXT) {
      checkNotMangled(field, cell);
    }
    boolean optional = countsById(type) && field != Field.ITEM && field != Field.CHANNEL;
    if (cell.text().isEmpty() && !optional && !columns.has(field)) {
      throw new Misfit(
          "%s is missing, and type %s needs it; add --field %s=COLUMN"
              .formatted(field, type.label(), field));
    }
    return cell.text();
  }

  private Instant time() {
    Cell cell = cell(Field.TIME);
    String text = cell.text().strip();
    if (text.isEmpty() && !columns.has(Field.TIME)) {
      throw new Misfit("time is missing; add --field time=COLUMN or --set time=2020-01-01");
    } else if (text.isEmpty() || text.startsWith("0000-00-00")) {
      throw new InvalidEventException("time is missing, so the row could not be replayed twice");
    }
    checkNotMangled(Field.TIME, cell);
    Instant time =
        mapping.timePattern == null
            ? LogTimes.parse(text, mapping.zone)
            : mapping.timePattern.parse(text, mapping.zone);
    if (time.getEpochSecond() > System.currentTimeMillis() / 1000) {
      Times.checkNotAhead(time, Instant.now());
    }
    return time;
  }

  private Cell cell(Field field) {
    String constant = mapping.constants.get(field);
    if (constant != null) {
      return new Cell(constant, Form.EXACT);
    }
    Cell cell = columns.cell(field, cells);
    if (cell.form() == Form.NESTED) {
      throw new Misfit(
          "%s is %s; name the value in it with --field %s=PATH"
              .formatted(field, cell.text(), field));
    } else if (cell.text().indexOf(Source.UNDECODABLE) >= 0) {
      throw new InvalidEventException(
          field
              + " has bytes that are not UTF-8 (or the stated encoding);"
              + " name the file's own, such as --encoding windows-1252");
    } else if (cell.form() == Form.BACKSLASHED) {
      throw new InvalidEventException(
          field
              + " has a backslash that may be an escape;"
              + " add --quoting backslash if MySQL wrote the file, or else --quoting csv");
    }
    return cell;
  }

  /** Refuses what a spreadsheet or a data frame leaves of a value that it took for a number. */
  private void checkNotMangled(Field field, Cell cell) {
    String text = cell.text();
    if (mapping.verbatim || !cell.isFromTable() || text.isEmpty() || text.charAt(0) > '9') {
      return;
    }
    boolean rounded =
        (text.indexOf('E') > 0 || text.indexOf('e') > 0) && ROUNDED.matcher(text).matches();
    if (rounded
        || (field != Field.TIME && text.indexOf('.') > 0 && WHOLE.matcher(text).matches())) {
      throw new InvalidEventException(
          ("%s %s looks like a number that a spreadsheet rewrote; export the column as text,"
                  + " or add --verbatim if it is right")
              .formatted(field, Text.quote(text)));
    }
  }
}
