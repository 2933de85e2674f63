package io.tallystream.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tallystream.core.TallyException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A server program: the names that it goes by, the oldest version that will do, and its packages.
 */
enum Program {
  REDIS("redis", List.of("redis-server", "valkey-server"), "7", "redis-server", "redis-server"),
  KVROCKS("kvrocks", List.of("kvrocks"), "2.14", "kvrocks", ""),
  MYSQL("mysql", List.of("mysqld", "mariadbd"), "8", "mysql-server", "mariadb-server");

  private static final Pattern VERSION =
      Pattern.compile("(?:v=|Ver |kvrocks version )(\\d{1,4}(?:\\.\\d{1,4})*)");
  private static final int TRIAL_SECONDS = 30;

  private final String oldest;
  final String folder;
  final String condaPackage;

  /** Empty if Debian has none. */
  final String debianPackage;

  @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable
  final List<String> executables;

  Program(
      String folder,
      List<String> executables,
      String oldest,
      String condaPackage,
      String debianPackage) {
    this.folder = folder;
    this.executables = executables;
    this.oldest = oldest;
    this.condaPackage = condaPackage;
    this.debianPackage = debianPackage;
  }

  /** Tries the executable out, and says why it cannot serve from {@code home}, if it cannot. */
  Optional<String> fault(Path executable, Folder home) {
    var command = new ArrayList<>(List.of(executable.toString()));
    if (this == MYSQL) {
      // One that AppArmor confines, as Ubuntu's is, may not read this.
      command.add("--defaults-file=" + home.write("trial.cnf", "[mysqld]\n"));
    }
    command.add("--version");
    try {
      Process trial = new ProcessBuilder(command).redirectErrorStream(true).start();
      if (!trial.waitFor(TRIAL_SECONDS, SECONDS)) {
        trial.destroyForcibly();
        return Optional.of("does not answer --version");
      }
      String said = new String(trial.getInputStream().readAllBytes(), UTF_8);
      if (trial.exitValue() != 0) {
        return Optional.of(
            "cannot run in " + home.path() + ": " + said.lines().findFirst().orElse(""));
      }
      Matcher version = VERSION.matcher(said);
      return version.find() && Arrays.compare(numbers(version.group(1)), numbers(oldest)) < 0
          ? Optional.of(
              "is version " + version.group(1) + ", and " + oldest + " or later is needed")
          : Optional.empty();
    } catch (IOException e) {
      return Optional.of("cannot run: " + e.getMessage());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TallyException("interrupted while trying " + executable, e);
    } finally {
      new Folder(home.file("trial.cnf")).delete();
    }
  }

  private static int[] numbers(String version) {
    return Arrays.stream(version.split("\\.", -1)).mapToInt(Integer::parseInt).toArray();
  }
}
