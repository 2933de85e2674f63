package io.tallystream.app;

import io.tallystream.app.settings.Exit;
import io.tallystream.app.settings.SettingFlags;
import io.tallystream.app.settings.Settings;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(name = "run", description = "Run roles against your own Kafka, Redis and MySQL.")
final class RunCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private SettingFlags.ForRun flags;

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    Settings settings = flags.load();
    try (var foreground = new Foreground()) {
      Node node = Node.start(settings);
      NodeKeeper keeper = foreground.add(new NodeKeeper(node));
      spec.commandLine().getOut().println("Tallystream is running " + node + ".");
      keeper.awaitEnd(new CompletableFuture<>());
      return Exit.DONE;
    }
  }
}
