package io.tallystream.app;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import io.tallystream.core.TallyException;
import io.tallystream.core.progress.Sampler;
import io.tallystream.core.progress.SteadyClock;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps a node going when the machine's clock is set back, by starting it afresh. Kafka's clients
 * time their heartbeats, polls and commits by that clock, and would wait until it had caught up.
 */
final class NodeKeeper implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(NodeKeeper.class);

  /** A shorter step is waited out sooner than a node starts. */
  private static final long LONGEST_STEP = Duration.ofSeconds(5).toMillis();

  private static final int SECONDS_TO_STOP = 60;
  private static final int SECONDS_OF_GRACE = 2;

  private Node node;
  private boolean running = true;

  NodeKeeper(Node started) {
    node = started;
  }

  /** Blocks until a role, or {@code other}, has ended, and throws why. */
  void awaitEnd(CompletableFuture<?> other) throws InterruptedException, ExecutionException {
    while (true) {
      Future<?> ended = CompletableFuture.anyOf(node.ended(), other);
      for (long most = lead(); most - lead() <= LONGEST_STEP; most = Math.max(most, lead())) {
        if (isDoneSoon(ended)) {
          return;
        }
      }
      LOG.warn("This machine's clock was set back; starting the node afresh");
      stop();
      while (!start()) {
        if (isDoneSoon(other)) {
          return;
        }
      }
    }
  }

  private static long lead() {
    return System.currentTimeMillis() - SteadyClock.SYSTEM.millis();
  }

  private static boolean isDoneSoon(Future<?> future)
      throws InterruptedException, ExecutionException {
    try {
      future.get(250, MILLISECONDS);
      return true;
    } catch (TimeoutException e) {
      return false;
    }
  }

  private void stop() throws InterruptedException, ExecutionException {
    running = false;
    Future<?> stopped = CompletableFuture.runAsync(node::close, Sampler.THREADS);
    for (int waited = 0; waited < SECONDS_TO_STOP; waited += SECONDS_OF_GRACE) {
      try {
        stopped.get(SECONDS_OF_GRACE, SECONDS);
        return;
      } catch (TimeoutException e) {
        interruptConsumers();
      }
    }
    throw new TallyException(
        "this machine's clock was set back, and the node hangs; start it again");
  }

  /** A call that began before the step has its deadline in what is now the future. */
  private static void interruptConsumers() {
    String consumer = KafkaConsumer.class.getName();
    Thread.getAllStackTraces()
        .forEach(
            (thread, stack) -> {
              if (Arrays.stream(stack).anyMatch(frame -> frame.getClassName().equals(consumer))) {
                thread.interrupt();
              }
            });
  }

  /** Unlike the first start, this one waits out a server that is away. */
  private boolean start() throws InterruptedException {
    try {
      node = node.successor();
      running = true;
    } catch (TallyException e) {
      LOG.warn("The node cannot start yet: {}", e.getMessage());
      SECONDS.sleep(SECONDS_OF_GRACE);
    }
    return running;
  }

  @Override
  public void close() {
    if (running) {
      node.close();
    }
  }
}
