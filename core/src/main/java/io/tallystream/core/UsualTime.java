package io.tallystream.core;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * A shortcut for times such as {@code 2024-05-01T10:00:00.250Z}. The general parser takes longer
 * for one than the rest of its event does. Not part of the supported API.
 */
public final class UsualTime {
  private static final String SHAPE = "0000-00-00T00:00:00";

  private UsualTime() {}

  /** The time, or null if the general parser has to judge it. */
  public static @Nullable Instant parse(String text, ZoneId zone) {
    if (!startsWithShape(text)) {
      return null;
    }
    int at = SHAPE.length();
    int nanos = 0;
    if (text.startsWith(".", at)) {
      at++;
      for (int unit = 100_000_000; unit > 0 && isDigit(text, at); unit /= 10) {
        nanos += unit * (text.charAt(at++) - '0');
      }
    }
    if (text.length() - at == "+5".length()) {
      return null; // ZoneOffset takes this, and ISO 8601 does not.
    }
    try {
      return LocalDateTime.of(
              Integer.parseInt(text, 0, 4, 10),
              pair(text, 5),
              pair(text, 8),
              pair(text, 11),
              pair(text, 14),
              pair(text, 17),
              nanos)
          .atZone(at == text.length() ? zone : ZoneOffset.of(text.substring(at)))
          .toInstant();
    } catch (DateTimeException e) {
      return null;
    }
  }

  private static boolean startsWithShape(String text) {
    // A blank further on belongs to a zone, as in "10:00:00 UTC".
    if (text.length() < SHAPE.length() || text.lastIndexOf(' ') > SHAPE.indexOf('T')) {
      return false;
    }
    for (int at = 0; at < SHAPE.length(); at++) {
      char expected = SHAPE.charAt(at);
      char found = text.charAt(at) == ' ' ? 'T' : text.charAt(at);
      if (expected == '0' ? !isDigit(text, at) : found != expected) {
        return false;
      }
    }
    return true;
  }

  private static boolean isDigit(String text, int at) {
    return at < text.length() && text.charAt(at) >= '0' && text.charAt(at) <= '9';
  }

  private static int pair(String text, int at) {
    return 10 * (text.charAt(at) - '0') + (text.charAt(at + 1) - '0');
  }
}
