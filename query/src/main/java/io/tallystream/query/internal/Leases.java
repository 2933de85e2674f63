package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.query.InvalidQueryException;
import java.time.Duration;
import java.util.UUID;

/** What locks and queues share: tokens, and the rules for names and leases. */
public final class Leases {
  public static final int MAX_NAME_BYTES = 512;
  public static final Duration LONGEST = Duration.ofDays(1);

  private Leases() {}

  /** A token that nobody can guess. */
  public static String newToken() {
    return UUID.randomUUID().toString();
  }

  /** The lease in milliseconds, as scripts take it. */
  public static String millis(Duration lease) {
    if (lease.compareTo(Duration.ofMillis(1)) < 0 || lease.compareTo(LONGEST) > 0) {
      throw new InvalidQueryException("lease must be from 1 millisecond to 1 day");
    }
    return Long.toString(lease.toMillis());
  }

  public static String checkName(String name) {
    return checkText("name", name, MAX_NAME_BYTES);
  }

  /** Refuses text that is empty, too long, or would not come back from Redis as it went in. */
  public static String checkText(String what, String text, int maxBytes) {
    int bytes = text.getBytes(UTF_8).length;
    if (bytes == 0) {
      throw new InvalidQueryException(what + " is empty");
    } else if (bytes > maxBytes) {
      throw new InvalidQueryException(what + " is " + bytes + " bytes; the limit is " + maxBytes);
    } else if (!UTF_8.newEncoder().canEncode(text)) {
      throw new InvalidQueryException(what + " holds half of a surrogate pair, so is not text");
    }
    return text;
  }
}
