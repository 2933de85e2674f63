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
 * Finds a server program: on the search path; else in the cache folder, installing it there once
 * from conda-forge; else, for root, from Debian's packages.
 */
record Installer(List<Path> searchPath, Path cache, String user) {
  private static final Logger LOG = LoggerFactory.getLogger(Installer.class);
  private static final String ADVICE =
      """
      Install Redis and MySQL with one of these, then try again:
        sudo apt-get install redis-server mariadb-server
        brew install redis mysql
      or run everything in containers:
        docker compose up""";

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

  /** The program's executable, installed first if need be. */
  Path provide(Program program) {
    return find(program).orElseGet(() -> installAlone(program));
  }

  /** Whether {@link #provide} has a way to get the program. */
  boolean canProvide(Program program) {
    return find(program).or(this::conda).or(this::apt).isPresent();
  }

  Optional<Path> onSearchPath(List<String> names) {
    return firstIn(searchPath, names);
  }

  private Optional<Path> find(Program program) {
    List<Path> cached = List.of(cache.resolve(program.folder).resolve("bin"));
    return onSearchPath(program.executables)
        .or(() -> firstIn(cached, program.executables).filter(any -> isWhole(program)));
  }

  private boolean isWhole(Program program) {
    return !Files.exists(unfinishedMark(program));
  }

  private Path unfinishedMark(Program program) {
    return cache.resolve(program.folder + ".unfinished");
  }

  private Path installAlone(Program program) {
    if (!canProvide(program)) {
      throw missing(program, "");
    }
    var folder = Folder.create(cache);
    // A file lock keeps out other processes, but not this one's threads.
    synchronized (Installer.class) {
      try (var lock = FileChannel.open(folder.file("install.lock"), CREATE, WRITE)) {
        lock.lock();
        Optional<Path> installedMeanwhile = find(program);
        return installedMeanwhile.isPresent() ? installedMeanwhile.get() : install(program, folder);
      } catch (IOException e) {
        throw folder.unusable(e);
      }
    }
  }

  private Path install(Program program, Folder folder) throws IOException {
    var failures = new StringBuilder();
    Optional<Path> conda = conda();
    if (conda.isPresent()) {
      try {
        fromCondaForge(conda.get(), program, folder);
      } catch (TallyException e) {
        failures.append(e.getMessage()).append('\n');
      }
    }
    Optional<Path> apt = apt();
    if (apt.isPresent() && find(program).isEmpty()) {
      try {
        fromDebian(apt.get(), program, folder);
      } catch (TallyException e) {
        failures.append(e.getMessage()).append('\n');
      }
    }
    return find(program).orElseThrow(() -> missing(program, failures.toString()));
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

  private Optional<Path> apt() {
    return onSearchPath(List.of("apt-get")).filter(any -> isRoot());
  }

  private static void run(Folder folder, String... command) throws IOException {
    new Child("Installing", List.of(command), folder.file("install.log")).awaitSuccess();
  }

  private static TallyException missing(Program program, String failures) {
    return new TallyException(
        "found neither " + String.join(" nor ", program.executables) + ".\n" + failures + ADVICE);
  }

  private static Optional<Path> firstIn(List<Path> folders, List<String> names) {
    return names.stream()
        .flatMap(name -> folders.stream().filter(Path::isAbsolute).map(in -> in.resolve(name)))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst();
  }
}
