package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.Text;
import io.tallystream.query.InvalidQueryException;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An entry of a sorted set. It sorts as lists run: by score and then by bytes, both descending. */
public record Entry(long score, String id) implements Comparable<Entry> {
  private static final Pattern CURSOR = Pattern.compile("(?s)([0-9]{1,15}):(.+);");

  /** Reads what {@link #toCursor} wrote. */
  public static Entry ofCursor(String cursor) {
    try {
      Matcher parts = CURSOR.matcher(new String(Base64.getUrlDecoder().decode(cursor), UTF_8));
      if (!parts.matches()) {
        throw badCursor(cursor);
      }
      return new Entry(Long.parseLong(parts.group(1)), parts.group(2));
    } catch (IllegalArgumentException e) {
      throw badCursor(cursor);
    }
  }

  public static InvalidQueryException badCursor(String cursor) {
    return new InvalidQueryException(
        "cursor " + Text.quote(cursor) + " is not the next of a page of this list");
  }

  /** The closing mark shows up a cursor that has been cut short. */
  public String toCursor() {
    byte[] bytes = (score + ":" + id + ";").getBytes(UTF_8);
    return Base64.getUrlEncoder().withoutPadding().encodeToString(bytes);
  }

  public Instant time() {
    return Instant.ofEpochMilli(score);
  }

  @Override
  public int compareTo(Entry other) {
    return score != other.score
        ? Long.compare(other.score, score)
        : Arrays.compareUnsigned(other.id.getBytes(UTF_8), id.getBytes(UTF_8));
  }
}
