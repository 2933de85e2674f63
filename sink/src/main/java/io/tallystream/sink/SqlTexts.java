package io.tallystream.sink;

import io.tallystream.core.Sha256;
import io.tallystream.core.Text;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Collectors;

/** Values as the text that a column holds. All of these are stored formats. */
final class SqlTexts {
  private static final DateTimeFormatter DATETIME =
      DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSS").withZone(ZoneOffset.UTC);

  private SqlTexts() {}

  static String datetime(long epochMillis) {
    return DATETIME.format(Instant.ofEpochMilli(epochMillis));
  }

  /** A JSON object of how many votes each value has. */
  static String spread(SortedMap<Integer, Long> values) {
    return values.entrySet().stream()
        .map(it -> "\"" + it.getKey() + "\":" + it.getValue())
        .collect(Collectors.joining(",", "{", "}"));
  }

  /** 43 characters that stand for texts which are too long for a key. */
  static String digest(String... texts) {
    return Sha256.of(Text.jsonArray(List.of(texts)), 43);
  }
}
