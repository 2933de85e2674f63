package io.tallystream.app;

import io.tallystream.app.monitor.Dashboard;
import io.tallystream.app.settings.Exit;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.SettingFlags;
import io.tallystream.app.settings.Settings;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

@Command(
    name = "up",
    description = {
      "Run Kafka, Redis, MySQL and every role on this machine, until Ctrl-C.",
      "The servers listen on loopback, on the four ports after --port."
    })
final class UpCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--test",
      description = "Keep nothing after stopping, and serve POST /v1/test/reset.")
  private boolean test;

  @Mixin private SettingFlags.ForUp flags;

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    Settings settings = flags.load();
    PrintWriter out = spec.commandLine().getOut();
    try (var foreground = new Foreground()) {
      var stack =
          test
              ? startForTests(settings, foreground, out)
              : LocalStack.start(settings, Node.Use.REAL, foreground);
      out.println("Tallystream is up. Ctrl-C stops it.");
      out.println(stack.addresses());
      out.println("Send a first like, or load your history with `tally replay FILE`:");
      out.println("  " + Dashboard.firstStep(stack.node().url()));
      stack.awaitEnd();
      return Exit.DONE;
    }
  }

  private static LocalStack startForTests(Settings settings, Foreground foreground, PrintWriter out)
      throws InterruptedException, ExecutionException {
    var data = foreground.add(new ThrowAwayData(settings));
    var stack = LocalStack.start(data.settings(), Node.Use.TESTS, foreground);
    out.println(
        "For tests: POST /v1/test/reset empties the namespace, and nothing is kept after a stop.");
    if (!data.advertise()) {
      out.printf(
          "%s is left alone, so give other commands --data %s%n",
          settings.get(Setting.DATA).resolve(Settings.DATA_FILE),
          stack.settings().get(Setting.DATA));
    }
    return stack;
  }
}
