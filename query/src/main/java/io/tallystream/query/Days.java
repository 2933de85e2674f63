package io.tallystream.query;

import java.time.LocalDate;
import java.util.List;

/** The calendar days from {@code from} to {@code to}, both included, in the namespace's zone. */
public record Days(LocalDate from, LocalDate to) {
  /** The most days in a range: over 27 years. */
  public static final int MAX_DAYS = 10_000;

  /** Refuses a range that runs backwards or is too long. */
  public Days {
    long days = to.toEpochDay() - from.toEpochDay() + 1;
    if (days < 1) {
      throw new InvalidQueryException("from, " + from + ", is after to, " + to);
    } else if (days > MAX_DAYS) {
      throw new InvalidQueryException("the range has " + days + " days; the limit is " + MAX_DAYS);
    } else if (from.getYear() < 1 || to.getYear() > 9999) {
      throw new InvalidQueryException("from and to must lie in the years 1 to 9999");
    }
  }

  /** The {@code count} days that end with {@code last}. */
  public static Days ending(LocalDate last, int count) {
    return new Days(last.minusDays(count - 1L), last);
  }

  /** Each day, in order. */
  public List<LocalDate> toList() {
    return from.datesUntil(to.plusDays(1)).toList();
  }
}
