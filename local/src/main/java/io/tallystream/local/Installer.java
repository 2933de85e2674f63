package io.tallystream.local;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tallystream.core.TallyException;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a server program that works: on the search path; else in the cache folder, installing it
 * there once from conda-forge; else, for root, from Debian's packages.
 */
record Installer(List<Path> searchPath, Path cache, String user) {
  private static final Logger LOG = LoggerFactory.getLogger(Installer.class);
  private static final String ADVICE =
      """
      Install Redis and MySQL with one of these, then try again:
        sudo apt-get install redis-server mariadb-server
        brew install redis mysql
      or put micromamba on the PATH, so that they are fetched from conda-forge,
      or run everything in containers:
        docker compose up""";
  private static final String KVROCKS_ADVICE =
      "Put kvrocks on the PATH, or micromamba, so that it is fetched from conda-forge.";

  static Installer ofThisMachine() {
    String path = System.getenv().getOrDefault("PATH", "") + ":/usr/local/sbin:/usr/sbin:/sbin";
    String home = System.getenv().getOrDefault("HOME", System.getProperty("user.home"));
    String cache = System.getenv().getOrDefault("XDG_CACHE_HOME", "");
    return new Installer(
        Stream.of(path.split(File.pathSeparator, -1)).map(Path::of).toList(),
        (cache.isEmpty() ? Path.of(home, ".cache") : Path.of(cache)).resolve("tallystream"),
        System.getProperty("user.name"));
  }

  boolean isRoot() {
    return user.equals("root");
  }

  /** An executable of the program that can serve from {@code home}, installed first if need be. */
  Path provide(Program program, Folder home) {
    return find(program, home).orElseGet(() -> installAlone(program, home));
  }

  /** Whether {@link #provide} has a way to get the program. */
  boolean canProvide(Program program, Folder home) {
    return conda().or(() -> apt(program)).or(() -> find(program, home)).isPresent();
  }

  Optional<Path> onSearchPath(List<String> names) {
    return allIn(searchPath, names).findFirst();
  }

  private Optional<Path> find(Program program, Folder home) {
    return candidates(program).stream().filter(it -> program.fault(it, home).isEmpty()).findFirst();
  }

  private List<Path> candidates(Program program) {
    List<Path> cached = List.of(cache.resolve(program.folder).resolve("bin"));
    return Stream.concat(
            allIn(searchPath, program.executables),
            allIn(cached, program.executables).filter(any -> isWhole(program)))
        .distinct()
        .toList();
  }

  private boolean isWhole(Program program) {
    return !Files.exists(unfinishedMark(program));
  }

  private Path unfinishedMark(Program program) {
    return cache.resolve(program.folder + ".unfinished");
  }

  private Path installAlone(Program program, Folder home) {
    if (!canProvide(program, home)) {
      throw missing(program, home, "");
    }
    var folder = Folder.create(cache);
    // A file lock keeps out other processes, but not this one's threads.
    synchronized (Installer.class) {
      try (var lock = FileChannel.open(folder.file("install.lock"), CREATE, WRITE)) {
        lock.lock();
        Optional<Path> installedMeanwhile = find(program, home);
        return installedMeanwhile.isPresent()
            ? installedMeanwhile.get()
            : install(program, home, folder);
      } catch (IOException e) {
        throw folder.unusable(e);
      }
    }
  }

  private Path install(Program program, Folder home, Folder folder) throws IOException {
    var failures = new StringBuilder();
    Optional<Path> conda = conda();
    if (conda.isPresent()) {
      try {
        fromCondaForge(conda.get(), program, folder);
      } catch (TallyException e) {
        failures.append(e.getMessage()).append('\n');
      }
    }
    Optional<Path> apt = apt(program);
    if (apt.isPresent() && find(program, home).isEmpty()) {
      try {
        fromDebian(apt.get(), program, folder);
      } catch (TallyException e) {
        failures.append(e.getMessage()).append('\n');
      }
    }
    return find(program, home).orElseThrow(() -> missing(program, home, failures.toString()));
  }

  private void fromCondaForge(Path conda, Program program, Folder folder) throws IOException {
    Path prefix = folder.file(program.folder);
    LOG.info("Installing {} from conda-forge into {}, once", program.condaPackage, prefix);
    // Conda writes the prefix into what it installs, so it cannot be built aside and renamed.
    Files.writeString(unfinishedMark(program), "");
    new Folder(prefix).delete();
    run(
        folder,
        conda.toString(),
        "create",
        "--yes",
        "--prefix",
        prefix.toString(),
        "--override-channels",
        "--channel",
        "conda-forge",
        program.condaPackage);
    Files.delete(unfinishedMark(program));
  }

  private static void fromDebian(Path apt, Program program, Folder folder) throws IOException {
    LOG.warn("Installing the package {} system-wide with apt-get", program.debianPackage);
    run(folder, apt.toString(), "update");
    run(
        folder,
        "env",
        "DEBIAN_FRONTEND=noninteractive",
        apt.toString(),
        "install",
        "--yes",
        "--no-install-recommends",
        program.debianPackage);
  }

  private Optional<Path> conda() {
    return onSearchPath(List.of("micromamba", "mamba", "conda"));
  }

  /** Never beside a server that is there already: Debian's MariaDB would remove its MySQL. */
  private Optional<Path> apt(Program program) {
    return onSearchPath(List.of("apt-get"))
        .filter(any -> !program.debianPackage.isEmpty())
        .filter(any -> isRoot() && onSearchPath(program.executables).isEmpty());
  }

  private static void run(Folder folder, String... command) throws IOException {
    new Child("Installing", List.of(command), folder.file("install.log")).awaitSuccess();
  }

  private TallyException missing(Program program, Folder home, String failures) {
    var text =
        new StringBuilder(program.executables.size() > 1 ? "found neither " : "found no ")
            .append(String.join(" nor ", program.executables));
    List<Path> unfit = candidates(program);
    text.append(unfit.isEmpty() ? ".\n" : " in working order:\n");
    for (Path each : unfit) {
      program.fault(each, home).ifPresent(fault -> text.append("  " + each + " " + fault + "\n"));
    }
    return new TallyException(
        text + failures + (program == Program.KVROCKS ? KVROCKS_ADVICE : ADVICE));
  }

  private static Stream<Path> allIn(List<Path> folders, List<String> names) {
    return names.stream()
        .flatMap(name -> folders.stream().filter(Path::isAbsolute).map(in -> in.resolve(name)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file));
  }
}
