package io.tallystream.query.activity;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A user's active days up to some day.
 *
 * @param current the run of days that ends on that day or the day before, else 0
 * @param longest the longest run
 * @param days how many active days there are
 * @param last the last of them, if any
 */
public record Streak(int current, int longest, int days, @Nullable LocalDate last) {
  static Streak of(List<LocalDate> ascending, LocalDate on) {
    int run = 0;
    int longest = 0;
    LocalDate last = null;
    for (LocalDate day : ascending) {
      run = day.minusDays(1).equals(last) ? run + 1 : 1;
      longest = Math.max(longest, run);
      last = day;
    }
    boolean alive = last != null && !last.plusDays(1).isBefore(on);
    return new Streak(alive ? run : 0, longest, ascending.size(), last);
  }
}
