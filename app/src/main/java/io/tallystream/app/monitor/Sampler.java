package io.tallystream.app.monitor;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Supplier;

/**
 * Asks a server something on behalf of callers who must not hang with it. They share one question
 * at a time, and if that is slow they get the last answer, while it is recent.
 */
final class Sampler<T> {
  private static final int PATIENCE_SECONDS = 2;
  private static final long RECENT = SECONDS.toNanos(20);

  private record Answer<T>(Optional<T> value, long at) {}

  private final Supplier<T> question;
  private final Executor threads;
  private CompletableFuture<Boolean> asking = CompletableFuture.completedFuture(true);
  private volatile Answer<T> last = new Answer<>(Optional.empty(), System.nanoTime());

  Sampler(Supplier<T> question, Executor threads) {
    this.question = question;
    this.threads = threads;
  }

  /** Completes, never exceptionally, once {@link #latest} is fresh or patience has run out. */
  synchronized CompletableFuture<?> refresh() {
    if (asking.isDone()) {
      asking =
          CompletableFuture.supplyAsync(question, threads)
              .handle(
                  (value, failure) -> {
                    last = new Answer<>(Optional.ofNullable(value), System.nanoTime());
                    return true;
                  });
    }
    return asking.copy().completeOnTimeout(false, PATIENCE_SECONDS, SECONDS);
  }

  /** Empty if the server failed or has long been silent. */
  Optional<T> latest() {
    Answer<T> answer = last;
    return answer.value.filter(any -> System.nanoTime() - answer.at < RECENT);
  }
}
