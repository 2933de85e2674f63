package io.tallystream.query.activity;

import io.tallystream.query.Days;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;

/** A unit of the calendar. Weeks start on Monday. */
public enum Period {
  DAY(ChronoUnit.DAYS),
  WEEK(ChronoUnit.WEEKS),
  MONTH(ChronoUnit.MONTHS);

  private final ChronoUnit unit;

  Period(ChronoUnit unit) {
    this.unit = unit;
  }

  /** The days of each whole period that the range touches. */
  List<List<LocalDate>> covering(Days days) {
    LocalDate start =
        switch (this) {
          case DAY -> days.from();
          case WEEK -> days.from().with(DayOfWeek.MONDAY);
          case MONTH -> days.from().withDayOfMonth(1);
        };
    return Stream.iterate(start, day -> !day.isAfter(days.to()), day -> day.plus(1, unit))
        .map(first -> first.datesUntil(first.plus(1, unit)).toList())
        .toList();
  }
}
