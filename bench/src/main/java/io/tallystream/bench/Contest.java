package io.tallystream.bench;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Contenders that take turns, so that a slow spell of the machine falls on all of them. */
final class Contest {
  private final Map<String, List<Throughput.Run>> runs = new LinkedHashMap<>();
  private final Map<String, Double> firstFigures = new HashMap<>();
  private final Map<String, List<Double>> ratios = new LinkedHashMap<>();

  /** Gives one contender its turn in this round. */
  void time(
      Contender contender, Workload workload, Throughput.Loading loading, Throughput.After after)
      throws IOException {
    runs.computeIfAbsent(contender.name(), any -> new ArrayList<>())
        .add(Throughput.of(contender, workload, loading, after));
  }

  /** Takes a figure of this round. A round's second of that name is compared to its first. */
  void note(String ratio, double figure) {
    Double first = firstFigures.putIfAbsent(ratio, figure);
    if (first != null) {
      ratios.computeIfAbsent(ratio, any -> new ArrayList<>()).add(figure / first);
    }
  }

  void endRound() {
    firstFigures.clear();
  }

  /** Reports every contender's rates over its rounds, and the ratios of the noted figures. */
  void summarize() {
    runs.forEach(
        (name, own) ->
            Report.line(
                name + ", events/s",
                "cold %s; warm %s",
                spread("%,.0f", own.stream().mapToDouble(run -> run.cold().rate())),
                spread("%,.0f", own.stream().mapToDouble(run -> run.warm().rate()))));
    ratios.forEach(
        (ratio, own) ->
            Report.line(ratio, "%s", spread("%.2f", own.stream().mapToDouble(it -> it))));
  }

  /** Reports the ratios of two contenders, round by round, if both have run. */
  void compare(String name, String other) {
    compare(name, other, "rate", Throughput.Backlog::rate);
    compare(name, other, "CPU for each event", Throughput.Backlog::cpuPerEvent);
  }

  private void compare(
      String name, String other, String what, ToDoubleFunction<Throughput.Backlog> figure) {
    List<Throughput.Run> these = runs.getOrDefault(name, List.of());
    List<Throughput.Run> those = runs.getOrDefault(other, List.of());
    int rounds = Math.min(these.size(), those.size());
    if (rounds > 0) {
      Report.line(
          "%s / %s, %s".formatted(name, other, what),
          "cold %s; warm %s",
          spread(
              "%.2f",
              IntStream.range(0, rounds)
                  .mapToDouble(
                      i ->
                          figure.applyAsDouble(these.get(i).cold())
                              / figure.applyAsDouble(those.get(i).cold()))),
          spread(
              "%.2f",
              IntStream.range(0, rounds)
                  .mapToDouble(
                      i ->
                          figure.applyAsDouble(these.get(i).warm())
                              / figure.applyAsDouble(those.get(i).warm()))));
    }
  }

  /** The median, and in brackets the least and the greatest. */
  private static String spread(String format, DoubleStream figures) {
    double[] sorted = figures.sorted().toArray();
    return String.format(
        Locale.ROOT,
        format + " (" + format + " to " + format + ")",
        sorted[sorted.length / 2],
        sorted[0],
        sorted[sorted.length - 1]);
  }
}
