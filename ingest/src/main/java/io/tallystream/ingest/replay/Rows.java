package io.tallystream.ingest.replay;

import io.tallystream.ingest.replay.Dialect.Quoting;
import io.tallystream.ingest.replay.Lines.LoneReturn;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.io.IOUtils;
import org.jspecify.annotations.Nullable;

/** The rows of one log, whose format is told from its text and never from its name. */
interface Rows {
  /** The next row, or null at the end. */
  @Nullable Row next() throws IOException;

  /** The line that names the columns of the last row, if there is one. */
  default @Nullable String header() {
    return null;
  }

  /** The columns that are known before any row is read. */
  default List<String> names() {
    return List.of();
  }

  /**
   * Picks the reader for a log.
   *
   * @param notes hears of lines that are passed over
   */
  static Rows of(BufferedReader text, Dialect dialect, Mapping mapping, Consumer<String> notes)
      throws IOException {
    char[] start = new char[16 * 1024];
    text.mark(start.length);
    String head = new String(start, 0, IOUtils.read(text, start));
    text.reset();
    if (Format.isBinary(head)) {
      throw new IOException(
          "this is not text. Save a spreadsheet as CSV; unpack archives other than gzip and zstd;"
              + " for UTF-16 without a byte-order mark, add --encoding UTF-16LE");
    }
    if (head.isBlank() && head.length() < start.length) {
      return () -> null;
    }
    // MySQL escapes a value's line feeds, but not its carriage returns.
    var loneReturn = dialect.quoting() == Quoting.BACKSLASH ? LoneReturn.TEXT : LoneReturn.LINE_END;
    return switch (dialect.columns().isEmpty() ? Format.of(head) : Format.TABLE) {
      case JSON_DOCUMENT -> new JsonDocument(text, new JsonCells(mapping.columns.values()));
      case JSON_LINES ->
          new JsonLines(new Lines(text, loneReturn), new JsonCells(mapping.columns.values()));
      case TABLE -> new Table(new Lines(text, loneReturn), dialect, mapping, notes);
    };
  }
}
