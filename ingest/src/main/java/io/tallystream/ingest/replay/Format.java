package io.tallystream.ingest.replay;

import java.util.List;
import java.util.regex.Pattern;

/** The three ways in which a log is read, and how its first characters tell them apart. */
enum Format {
  /** An array of objects, or objects that do not keep to one a line. */
  JSON_DOCUMENT,
  JSON_LINES,
  TABLE;

  private static final Pattern ARRAY = Pattern.compile("\\s*+\\[\\s*+[{\\]]");
  private static final Pattern OBJECT = Pattern.compile("\\s*+\\{\\s*+[\"}]");

  static Format of(String head) {
    List<String> lines = head.lines().filter(line -> !line.isBlank()).limit(10).toList();
    long objects = lines.stream().filter(Format::isObject).count();
    if (ARRAY.matcher(head).lookingAt()) {
      return JSON_DOCUMENT;
    } else if (!OBJECT.matcher(head).lookingAt()) {
      // A log may start with a comment, or with the end of a line that was cut.
      return objects > 0 && objects * 2 >= lines.size() - 1 ? JSON_LINES : TABLE;
    } else if (lines.size() == 1) {
      return head.contains("}{") ? JSON_DOCUMENT : JSON_LINES;
    }
    boolean spread = !lines.get(0).strip().endsWith("}") && !lines.get(1).startsWith("{");
    return spread && !isObject(lines.get(0)) ? JSON_DOCUMENT : JSON_LINES;
  }

  /** Text may hold a stray NUL, but a spreadsheet, an archive or UTF-16 is full of them. */
  static boolean isBinary(String head) {
    String start = head.substring(0, Math.min(head.length(), 512));
    long controls = start.chars().filter(c -> c < '\t' || (c > '\r' && c < 0x1B)).count();
    return start.indexOf('\0') >= 0 && controls * 16 > start.length();
  }

  private static boolean isObject(String line) {
    String bare = line.strip();
    return OBJECT.matcher(bare).lookingAt() && (bare.endsWith("}") || bare.endsWith("},"));
  }
}
