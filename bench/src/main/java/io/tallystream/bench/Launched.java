package io.tallystream.bench;

import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** A contender, in a JVM of its own with the flags of {@code bin/tally}. */
final class Launched implements AutoCloseable {
  private final Process process;

  Launched(
      String classPath,
      List<String> flags,
      String main,
      Map<String, String> variables,
      String... arguments) {
    this(java(classPath, flags, main, arguments), variables);
  }

  Launched(List<String> command, Map<String, String> variables) {
    var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().putAll(variables);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  private static List<String> java(
      String classPath, List<String> flags, String main, String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-Xmx1g", "-XX:+UseParallelGC"));
    ManagementFactory.getRuntimeMXBean().getInputArguments().stream()
        .filter(flag -> flag.matches("-XX:.*(Inline|HugePages).*"))
        .forEach(command::add);
    Stream.of(System.getenv().getOrDefault("JAVA_OPTS", "").split(" ", -1))
        .filter(flag -> !flag.isEmpty())
        .forEach(command::add);
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath, main));
    command.addAll(List.of(arguments));
    return command;
  }

  /** Waits for its next line of output. */
  void awaitLine() {
    try {
      if (process.inputReader().readLine() == null) {
        throw new IllegalStateException("the contender has died");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads its output to the end, which must be a good one. */
  long countLines() {
    long lines = process.inputReader().lines().count();
    if (process.onExit().join().exitValue() != 0) {
      throw new IllegalStateException("the contender has failed");
    }
    return lines;
  }

  double cpuSeconds() {
    return Site.cpu(process.pid());
  }

  /** The CPU seconds of its living threads, by the start of their names, where the system tells. */
  Map<String, Double> cpuByThread() {
    Map<String, Double> used = new TreeMap<>();
    File[] threads = new File("/proc/" + process.pid() + "/task").listFiles();
    for (File thread : requireNonNullElse(threads, new File[0])) {
      try {
        String name = Files.readString(thread.toPath().resolve("comm")).strip();
        String nanos = Files.readString(thread.toPath().resolve("schedstat")).split(" ", -1)[0];
        used.merge(name.replaceAll("[-#]?\\d+$", ""), Long.parseLong(nanos) / 1e9, Double::sum);
      } catch (IOException e) {
        // The thread has ended since it was listed.
      }
    }
    return used;
  }

  /** The most memory that it has had resident, where the system tells. */
  String peakMemory() {
    try (Stream<String> lines =
        Files.lines(Path.of("/proc", Long.toString(process.pid()), "status"))) {
      return lines
          .filter(line -> line.startsWith("VmHWM:"))
          .map(line -> Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MiB")
          .findFirst()
          .orElse("unknown");
    } catch (IOException e) {
      return "unknown";
    }
  }

  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    process.destroy();
    process.onExit().join();
  }
}
