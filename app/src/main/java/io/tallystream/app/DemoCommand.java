package io.tallystream.app;

import io.tallystream.app.demo.Answers;
import io.tallystream.app.demo.Traffic;
import io.tallystream.app.settings.Exit;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import io.tallystream.ingest.Publisher;
import io.tallystream.local.Folder;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** Takes no variables and no files, so that its sample can never reach real servers. */
@Command(
    name = "demo",
    description = {
      "Replay a sample on throw-away servers, and print answers from Redis and MySQL.",
      "On a terminal, it then serves the dashboard until Ctrl-C."
    })
final class DemoCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--port", paramLabel = "N", description = "Default: 7380, or any that is free.")
  private @Nullable String port;

  @Override
  @SuppressWarnings("SystemConsoleNull") // bin/tally sets jdk.console, which keeps it null.
  public Integer call() throws InterruptedException, ExecutionException {
    PrintWriter out = spec.commandLine().getOut();
    Settings settings = Settings.of(Map.of("port", port == null ? freePort() : port));
    try (var foreground = new Foreground()) {
      var folder = Folder.temporary("tally-demo-");
      foreground.add(folder::delete);
      out.println("Starting Kafka, Redis and MySQL on throw-away data...");
      var stack =
          LocalStack.start(
              settings.with(Map.of("data", folder.path().toString())), Node.Use.REAL, foreground);
      Publisher publisher =
          foreground.add(
              Publisher.builder(stack.settings().get(Setting.KAFKA))
                  .timeout(Duration.ofMinutes(1))
                  .build());
      var traffic = foreground.add(new Traffic(publisher));

      out.printf(
          "Replayed %,d generated events: eight weeks of a small site, shuffled, some twice.%n",
          traffic.replayHistory(folder));
      CompletableFuture.anyOf(stack.node().progress().shown(), stack.node().ended()).get();
      new Answers(stack.node().url(), stack.settings().get(Setting.MYSQL), out).print();

      if (System.console() == null) {
        out.println(
            "\nFor a dashboard, run this on a terminal; to keep your data, run `tally up`.");
      } else {
        out.println("\nA few events keep flowing. Ctrl-C stops everything and deletes the data.");
        out.println(stack.addresses());
        traffic.startTrickle();
        stack.awaitEnd();
      }
      return Exit.DONE;
    }
  }

  private static String freePort() {
    int usual = Settings.of(Map.of()).get(Setting.PORT);
    boolean free = IntStream.rangeClosed(usual, usual + LocalServers.PORTS).allMatch(Ports::isFree);
    return Integer.toString(free ? usual : Ports.free(1 + LocalServers.PORTS));
  }
}
