package io.tallystream.app;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.app.servers.Connections;
import io.tallystream.app.settings.Exit;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.SettingFlags;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.Layout;
import io.tallystream.projection.Projection;
import io.tallystream.projection.progress.Progress;
import io.tallystream.redis.RedisStore;
import java.io.PrintWriter;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A projection outside the nodes' consumer group. It writes each shard whose lock is free. */
@Command(
    name = "mirror",
    description =
        "Fill the Redis or Kvrocks at --redis beside the one in use, and keep it current until stopped.")
final class MirrorCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;
  @Mixin private SettingFlags flags;

  @Override
  public Integer call() throws InterruptedException, ExecutionException {
    Settings settings = flags.load();
    PrintWriter out = spec.commandLine().getOut();
    try (var foreground = new Foreground()) {
      Connections servers = foreground.add(Connections.open(settings));
      Layout layout = servers.layout();
      RedisStore store = servers.redisStore().asMirror();
      store.checkServer(layout);
      Projection projection =
          foreground.add(
              Projection.start(
                  servers.kafka(),
                  layout,
                  store,
                  RedisStore.BATCHING,
                  settings.get(Setting.THREADS),
                  servers.clock(),
                  new SimpleMeterRegistry()));
      out.println("Filling " + servers.redis() + " from the facts in Kafka.");
      Progress progress = foreground.add(new Progress(servers.kafka(), layout, List.of(store)));
      CompletableFuture.anyOf(progress.shownButForSweeps(), projection.ended()).get();
      out.println(servers.redis() + " has caught up, and is kept current until Ctrl-C.");
      projection.ended().get();
      return Exit.DONE;
    }
  }
}
