package io.tallystream.app.http;

import io.tallystream.core.Namespace;
import io.tallystream.core.Sha256;
import io.tallystream.ingest.Stamped;
import io.tallystream.query.StoreUnavailableException;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.Script;
import io.tallystream.query.locks.Locks;
import io.tallystream.query.locks.TokenLock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Makes the requests that share an {@code Idempotency-Key} act once.
 *
 * <p>The lock and the stored reply only spare the work. What keeps counts right, even after a crash
 * between sending and storing the reply, is that every attempt sends the very same events: their
 * ids follow from the key and the body, and their time is stored before the first is sent.
 */
public record Idempotency(Redis redis, Namespace namespace, Locks locks) {
  private static final Logger LOG = LoggerFactory.getLogger(Idempotency.class);
  private static final Script SCRIPT = Script.load(Idempotency.class, "idempotency.lua");
  private static final Duration MEMORY = Duration.ofDays(1);
  private static final Duration LEASE = Duration.ofSeconds(20); // Outlasts sending and waiting.
  private static final int MAX_KEY_LENGTH = 255;

  private static final int DIGEST = 22; // Characters, which hold 132 bits.

  private record First(Instant time, Optional<Integer> status) {}

  /** The status of the key's first reply, which {@code send} gives if there has been none. */
  CompletableFuture<Integer> once(
      String key,
      byte[] body,
      EventBatch batch,
      Instant now,
      Function<Stamped, CompletableFuture<Integer>> send,
      Executor threads) {
    if (key.isBlank() || key.length() > MAX_KEY_LENGTH) {
      throw new Problem(400, "Idempotency-Key must be 1 to " + MAX_KEY_LENGTH + " characters");
    }
    String name = "idempotency:" + Sha256.of(key, DIGEST);
    String digest = Sha256.of(body, DIGEST);
    Optional<TokenLock> lock = beforeSending(() -> locks.tryAcquire(name, LEASE));
    CompletableFuture<Integer> status;
    try {
      First first = beforeSending(() -> remember(name, digest, now, List.of()));
      if (first.status().isPresent()) {
        status = CompletableFuture.completedFuture(first.status().get());
      } else if (lock.isEmpty()) {
        throw new Problem(409, "a request with this Idempotency-Key is under way; try again");
      } else {
        status =
            send.apply(stamp(batch, name, digest, first.time()))
                .whenCompleteAsync(
                    (sent, failure) -> {
                      if (failure == null) {
                        ifRedisCan(() -> remember(name, digest, now, List.of(sent.toString())));
                      }
                    },
                    threads);
      }
    } catch (RuntimeException e) {
      status = CompletableFuture.failedFuture(e);
    }
    return status.whenCompleteAsync(
        (done, failure) -> ifRedisCan(() -> lock.ifPresent(TokenLock::close)), threads);
  }

  private static <T> T beforeSending(Supplier<T> step) {
    try {
      return step.get();
    } catch (StoreUnavailableException e) {
      throw new Problem(
          503,
          "an Idempotency-Key is kept in Redis, which cannot take it now (%s); no event was sent. Try again. Events with their own id and time need no key, and no Redis"
              .formatted(e.getMessage()));
    }
  }

  /** For what only spares work, and so must not turn events that Kafka has into a failure. */
  private static void ifRedisCan(Runnable step) {
    try {
      step.run();
    } catch (StoreUnavailableException e) {
      LOG.debug("A repeat of this request will send the same events again", e);
    }
  }

  private First remember(String name, String digest, Instant now, List<String> status) {
    var arguments = new ArrayList<>(List.of(digest, now.toString(), "" + MEMORY.toMillis()));
    arguments.addAll(status);
    List<?> stored = (List<?>) SCRIPT.run(redis, List.of(key(name)), arguments);
    if (!digest.equals(stored.get(0))) {
      throw new Problem(422, "this Idempotency-Key was used with another body; choose a new key");
    }
    return new First(
        Instant.parse((String) stored.get(1)),
        Optional.ofNullable((String) stored.get(2)).map(Integer::valueOf));
  }

  /** What is refused here was refused at every attempt, so nothing was sent and the key is free. */
  private Stamped stamp(EventBatch batch, String name, String digest, Instant time) {
    String prefix = Sha256.of(name + digest, DIGEST) + "-";
    try {
      return batch.stamp(time, index -> prefix + index);
    } catch (Problem refused) {
      redis.call(jedis -> jedis.del(key(name)));
      throw refused;
    }
  }

  private String key(String name) {
    return namespace + ":" + name;
  }
}
