package io.tallystream.query.locks;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.core.Text;
import io.tallystream.query.StoreUnavailableException;
import io.tallystream.query.internal.Leases;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.Script;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeoutException;

/**
 * Named locks in Redis. Safe for many threads; an application needs only one.
 *
 * <pre>{@code
 * try (TokenLock lock = locks.acquire("payout", Duration.ofSeconds(30), Duration.ofSeconds(5))) {
 *   ledger.write(entry, lock.fence());
 * }
 * }</pre>
 *
 * <p>A lock has one holder until it is released or its lease ends by Redis's clock, as long as
 * Redis keeps its data. It is not reentrant. A name is any text of up to 512 bytes, and a lease is
 * from a millisecond to a day. Every call throws {@link StoreUnavailableException} if Redis cannot
 * answer.
 */
public final class Locks implements AutoCloseable {
  private static final Script SCRIPT = Script.load(Locks.class, "lock.lua");
  private static final long LONGEST_PAUSE = MILLISECONDS.toNanos(50);

  /** Names share this many fence counters, so a name that is not held costs Redis nothing. */
  private static final int GROUPS = 64;

  private final Redis redis;
  private final Namespace namespace;

  private Locks(Redis redis, Namespace namespace) {
    this.redis = redis;
    this.namespace = namespace;
  }

  /** The locks of the namespace {@code tally}, on the Redis that {@code uri} names. */
  public static Locks open(String uri) {
    return open(uri, Namespace.DEFAULT);
  }

  /** The locks of another namespace. */
  public static Locks open(String uri, Namespace namespace) {
    return new Locks(Redis.open(uri), namespace);
  }

  /** Takes the lock for {@code lease}, or gives nothing if another holds it. */
  public Optional<TokenLock> tryAcquire(String name, Duration lease) {
    String token = Leases.newToken();
    return held(name, token, run(name, "acquire", token, Leases.millis(lease)));
  }

  /**
   * Takes the lock for {@code lease}, waiting until it is free. Those who wait are served in no
   * particular order.
   *
   * @throws TimeoutException if another still holds it after {@code wait}
   */
  public TokenLock acquire(String name, Duration lease, Duration wait)
      throws InterruptedException, TimeoutException {
    long patience = NANOSECONDS.convert(wait);
    long start = System.nanoTime();
    for (long pause = MILLISECONDS.toNanos(2); ; pause = Math.min(2 * pause, LONGEST_PAUSE)) {
      Optional<TokenLock> lock = tryAcquire(name, lease);
      long waited = System.nanoTime() - start;
      if (lock.isPresent()) {
        return lock.get();
      } else if (waited >= patience) {
        throw new TimeoutException("lock " + Text.quote(name) + " is held by another");
      }
      long jittered = ThreadLocalRandom.current().nextLong(pause / 2, pause);
      NANOSECONDS.sleep(Math.min(jittered, patience - waited));
    }
  }

  /** Starts the lease of {@code token} anew, or gives nothing if it no longer holds the lock. */
  public Optional<TokenLock> renew(String name, String token) {
    return held(name, token, run(name, "renew", token));
  }

  /** Like {@link #renew(String, String)}, with a new length for this lease and later ones. */
  public Optional<TokenLock> renew(String name, String token, Duration lease) {
    return held(name, token, run(name, "renew", token, Leases.millis(lease)));
  }

  /** Frees the lock if {@code token} holds it, and says whether it did. */
  public boolean release(String name, String token) {
    return run(name, "release", token) != 0;
  }

  /** Disconnects. Locks that are still held last until their leases end. */
  @Override
  public void close() {
    redis.close();
  }

  private Optional<TokenLock> held(String name, String token, long fence) {
    return fence == 0 ? Optional.empty() : Optional.of(new TokenLock(this, name, token, fence));
  }

  private long run(String name, String... arguments) {
    String group = namespace + ":{locks:" + Layout.crc32(Leases.checkName(name)) % GROUPS + "}:";
    List<String> keys = List.of(group + "held:" + name, group + "fence");
    return (Long) SCRIPT.run(redis, keys, List.of(arguments));
  }
}
