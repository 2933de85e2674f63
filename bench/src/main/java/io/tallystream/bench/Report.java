package io.tallystream.bench;

import com.google.errorprone.annotations.FormatMethod;
import com.google.errorprone.annotations.FormatString;
import java.util.Locale;
import org.HdrHistogram.Histogram;

/** Prints figures as they come, one to a line. */
final class Report {
  private Report() {}

  @FormatMethod
  static void line(String what, @FormatString String format, Object... values) {
    System.out.printf(Locale.ROOT, "%-52s %s%n", what, String.format(Locale.ROOT, format, values));
  }

  static void latency(String what, Histogram micros) {
    line(
        what,
        "p50 %.1f ms, p99 %.1f ms, max %.1f ms (%,d samples)",
        micros.getValueAtPercentile(50) / 1e3,
        micros.getValueAtPercentile(99) / 1e3,
        micros.getMaxValue() / 1e3,
        micros.getTotalCount());
  }

  static double secondsSince(long nanoTime) {
    return (System.nanoTime() - nanoTime) / 1e9;
  }
}
