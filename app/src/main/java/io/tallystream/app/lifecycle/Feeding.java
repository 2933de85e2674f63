package io.tallystream.app.lifecycle;

import io.tallystream.app.servers.Connections;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import io.tallystream.processors.QueueFeed;
import io.tallystream.projection.GroupMember;
import io.tallystream.redis.queues.Feeder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * A node's feeder of queues, which a reset stops for a moment. Without fed queues there is none.
 */
public final class Feeding implements AutoCloseable {
  private final Connections servers;
  private final Map<String, Duration> queues;
  private final int maxLength;
  private final CompletableFuture<Void> failed = new CompletableFuture<>();
  private @Nullable GroupMember feeder;
  private boolean closed;

  public Feeding(Settings settings, Connections servers) {
    this.servers = servers;
    queues =
        settings.queueFeeds().stream().collect(Collectors.toMap(QueueFeed::name, QueueFeed::quiet));
    maxLength = settings.get(Setting.QUEUE_MAX_LENGTH);
  }

  /**
   * Starts feeding. The future fails if Kafka turns the feeder away, and never completes otherwise.
   */
  public synchronized CompletableFuture<Void> start() {
    if (!queues.isEmpty() && !closed && feeder == null) {
      feeder = Feeder.start(servers.kafka(), servers.redis(), queues, maxLength);
      var unused =
          feeder
              .ended()
              .exceptionally(
                  failure -> {
                    failed.completeExceptionally(failure);
                    return null;
                  });
    }
    return failed;
  }

  synchronized void whileStopped(Runnable work) {
    stop();
    try {
      work.run();
    } finally {
      var unused = start();
    }
  }

  private void stop() {
    if (feeder != null) {
      feeder.close();
      feeder = null;
    }
  }

  @Override
  public synchronized void close() {
    closed = true;
    stop();
  }
}
