package io.tallystream.query.locks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallystream.core.Namespace;
import io.tallystream.testkit.TestServers;
import java.time.Duration;
import java.util.Collections;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import redis.clients.jedis.Jedis;

class LocksTest {
  private static final Duration LONG = Duration.ofMinutes(5);

  private final Namespace namespace = TestServers.newNamespace();
  private final Locks locks = Locks.open(TestServers.redis().toString(), namespace);

  @AfterEach
  void close() {
    locks.close();
  }

  @Test
  void hasOneHolderUntilItIsClosed() throws Exception {
    try (TokenLock lock = locks.acquire("a {b} \n", LONG, Duration.ZERO)) {
      assertThat(locks.tryAcquire("a {b} \n", LONG)).isEmpty();
      assertThat(locks.tryAcquire("a {b} ", LONG)).isPresent();
      assertThatThrownBy(() -> locks.acquire("a {b} \n", LONG, Duration.ofMillis(20)))
          .isInstanceOf(TimeoutException.class);
      assertThat(lock.renew()).isTrue();
      assertThat(lock.toString()).doesNotContain(lock.token());
    }
    assertThat(locks.tryAcquire("a {b} \n", LONG)).isPresent();
  }

  @Test
  void aHolderWhoseLeaseRanOutCannotTouchItsSuccessors() throws Exception {
    TokenLock first = locks.acquire("job", LONG, Duration.ZERO);
    assertThat(first.renew(Duration.ofMillis(1))).isTrue();
    TokenLock second = locks.acquire("job", LONG, LONG);

    assertThat(second.fence()).isGreaterThan(first.fence());
    assertThat(first.renew()).isFalse();
    assertThat(first.release()).isFalse();
    assertThat(locks.tryAcquire("job", LONG)).isEmpty();
    assertThat(second.release()).isTrue();
  }

  @Test
  void fencesGrowEvenIfRedisLosesTheirCounter() {
    long before = locks.tryAcquire("job", LONG).orElseThrow().fence();
    try (var redis = new Jedis(TestServers.redis())) {
      redis.keys(namespace + ":*").forEach(redis::del);
    }
    assertThat(locks.tryAcquire("job", LONG).orElseThrow().fence()).isGreaterThan(before);
  }

  @Test
  void refusesNamesAndLeasesPastTheLimits() {
    assertThatThrownBy(() -> locks.tryAcquire("é".repeat(257), LONG))
        .hasMessageContaining("limit is 512");
    assertThatThrownBy(() -> locks.tryAcquire("", LONG)).hasMessageContaining("empty");
    assertThatThrownBy(() -> locks.tryAcquire("a", Duration.ZERO)).hasMessageContaining("lease");
    assertThatThrownBy(() -> locks.tryAcquire("a", Duration.ofDays(2)))
        .hasMessageContaining("1 day");
  }

  /**
   * Every tenth holder stalls until another has the lock. A holder that can still release after its
   * work was alone during it, so it must have seen no fence after its own.
   */
  @Test
  void thirtyTwoThreadsNeverHoldItTogetherUnfenced() throws Exception {
    var highest = new AtomicLong();
    var stalls = new AtomicInteger();
    Set<Long> fences = ConcurrentHashMap.newKeySet();
    Callable<Void> contend =
        () -> {
          for (int turn = 0; turn < 10; turn++) {
            TokenLock lock = locks.acquire("hot", Duration.ofMillis(30), LONG);
            assertThat(fences.add(lock.fence())).isTrue();
            highest.accumulateAndGet(lock.fence(), Math::max);
            if (turn == 3) {
              try (TokenLock successor = locks.acquire("hot", LONG, LONG)) {
                assertThat(highest.getAndSet(successor.fence())).isLessThan(successor.fence());
                assertThat(lock.release()).isFalse();
                assertThat(successor.renew()).isTrue();
                stalls.incrementAndGet();
              }
            }
            long seen = highest.get();
            if (lock.release()) {
              assertThat(seen).isEqualTo(lock.fence());
            }
          }
          return null;
        };
    ExecutorService threads = Executors.newFixedThreadPool(32);
    try {
      for (Future<Void> done : threads.invokeAll(Collections.nCopies(32, contend))) {
        done.get();
      }
    } finally {
      threads.shutdownNow();
    }
    assertThat(stalls).hasValue(32);
  }
}
