package io.tallystream.app.faults;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.Tally;
import io.tallystream.local.Folder;
import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A {@code tally} command in a JVM of its own, which can be killed, frozen and started again. */
final class Instance implements AutoCloseable {
  private final Folder home;
  private final Path log;
  private final ProcessBuilder command;
  private final Thread killAtExit = new Thread(this::kill);
  private volatile Process process;

  Instance(Folder home, Path log, List<String> arguments) throws IOException {
    this.home = home;
    this.log = log;
    var line = new ArrayList<String>();
    line.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    line.addAll(List.of("-Xmx384m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"));
    line.addAll(List.of("-XX:-UsePerfData", "-Djava.io.tmpdir=" + home.path()));
    line.add("-Dlogback.configurationFile=logback.xml");
    line.addAll(List.of("-cp", System.getProperty("java.class.path"), Tally.class.getName()));
    line.addAll(arguments);
    command =
        new ProcessBuilder(line)
            .directory(home.path().toFile())
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(log.toFile()));
    command.environment().keySet().removeIf(name -> name.startsWith("TALLY_"));
    start();
    Runtime.getRuntime().addShutdownHook(killAtExit);
  }

  void start() throws IOException {
    process = command.start();
  }

  long pid() {
    return process.pid();
  }

  /** {@code kill -9}, for this process and all that it started. */
  void kill() {
    List<ProcessHandle> children = process.descendants().toList();
    process.destroyForcibly();
    children.forEach(ProcessHandle::destroyForcibly);
    process.onExit().join();
  }

  /** SIGTERM, as a deployment sends. */
  void stop() throws InterruptedException {
    process.destroy();
    exitStatus();
  }

  void freeze() throws IOException, InterruptedException {
    signal("STOP");
  }

  void thaw() throws IOException, InterruptedException {
    signal("CONT");
  }

  int exitStatus() throws InterruptedException {
    assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("the end of " + log).isTrue();
    return process.exitValue();
  }

  /** The folder of its data and local state. */
  Folder data() {
    return new Folder(home.file(".tally"));
  }

  boolean hasLocalState() throws IOException {
    if (!Files.exists(data().path())) {
      return false;
    }
    try (var files = Files.walk(data().path())) {
      return files.anyMatch(file -> file.endsWith("rocksdb/facts"));
    }
  }

  String output() throws IOException {
    return Files.readString(log);
  }

  private void signal(String name) throws IOException, InterruptedException {
    Process kill = new ProcessBuilder("sh", "-c", "kill -s " + name + " " + pid()).start();
    assertThat(kill.waitFor()).isZero();
  }

  @Override
  public void close() {
    kill();
    Runtime.getRuntime().removeShutdownHook(killAtExit);
  }
}
