package io.tallystream.query;

import org.jspecify.annotations.Nullable;

/**
 * Which page of a list to read.
 *
 * @param limit the most entries on it
 * @param cursor the {@code next} of the page before, or null for the first
 */
public record Paging(int limit, @Nullable String cursor) {
  /** The most entries on a page or in a top. */
  public static final int MAX_LIMIT = 1_000;

  /** Refuses a limit out of range. */
  public Paging {
    if (limit < 1 || limit > MAX_LIMIT) {
      throw new InvalidQueryException("limit must be from 1 to " + MAX_LIMIT + ", not " + limit);
    }
  }

  /** The first page. */
  public static Paging first(int limit) {
    return new Paging(limit, null);
  }

  /** A page of the same size that continues at {@code next}. */
  public Paging after(String next) {
    return new Paging(limit, next);
  }
}
