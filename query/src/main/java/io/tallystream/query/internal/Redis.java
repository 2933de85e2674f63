package io.tallystream.query.internal;

import io.tallystream.query.StoreUnavailableException;
import java.net.SocketTimeoutException;
import java.time.Duration;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.Connection;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisClusterOperationException;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisMovedDataException;

/**
 * A pool of connections to a standalone Redis, a Sentinel group or a Cluster. Thread-safe. Every
 * call throws {@link StoreUnavailableException} in place of a failure of Redis or the connection.
 */
public final class Redis implements AutoCloseable {
  private final RedisAddress address;
  private final Masters masters;
  private final SilentServers silentServers = new SilentServers();
  private volatile @Nullable Boolean kvrocks;
  private volatile boolean closed;

  private Redis(RedisAddress address, Duration silence) {
    this.address = address;
    try {
      masters = new Masters(address, silence);
    } catch (JedisException e) {
      throw unavailable(address, e);
    }
  }

  public static Redis open(String uri) {
    return new Redis(new RedisAddress(uri), Duration.ZERO);
  }

  /** Like {@link #open}, but no call waits longer than this, whatever the URI says. */
  public static Redis open(String uri, Duration longestWait) {
    return new Redis(new RedisAddress(uri).waitingAtMost(longestWait), Duration.ZERO);
  }

  /** Opens another client, for one subscription, which fails after this long a silence. */
  public Redis subscriber(Duration silence) {
    return new Redis(address, silence);
  }

  /**
   * Does some work with the client. Prefer {@link #call(String, Function)} where there is a key.
   */
  public <T> T call(Function<UnifiedJedis, T> work) {
    try {
      return work.apply(masters.jedis());
    } catch (JedisException e) {
      throw failed(address.firstHost(), e);
    }
  }

  /** Does some work on the slot of {@code key}. It fails quickly while that server is silent. */
  public <T> T call(String key, Function<UnifiedJedis, T> work) {
    return onServerOf(key, server -> work.apply(masters.jedis()));
  }

  /** The same on one connection to that server. */
  public <T> T converse(String key, Function<Conversation, T> work) {
    return onServerOf(
        key,
        server -> {
          try (var conversation = new Conversation(masters.borrow(server))) {
            return work.apply(conversation);
          }
        });
  }

  /** The server that held {@code key} when this client last heard. */
  public HostAndPort serverOf(String key) {
    return call(jedis -> masters.of(key));
  }

  /** Whether the server is Kvrocks. It is asked once, and again after a connection has broken. */
  boolean isKvrocks(String key) {
    Boolean known = kvrocks;
    if (known == null) {
      known = !ServerInfo.of(this, key, "server").kvrocksVersion().isEmpty();
      kvrocks = known;
    }
    return known;
  }

  private <T> T onServerOf(String key, Function<HostAndPort, T> work) {
    HostAndPort server = serverOf(key);
    if (silentServers.lasts(server)) {
      throw new StoreUnavailableException(
          "Redis at " + server + " has timed out, and has not answered since", null);
    }
    try {
      return work.apply(server);
    } catch (JedisException e) {
      if (timedOut(e)) {
        masters.dropIdleConnections(server);
        silentServers.begin(server, () -> awaitAnswerOrSuccessor(key, server));
      }
      throw failed(server, e);
    }
  }

  private void awaitAnswerOrSuccessor(String key, HostAndPort server) {
    while (true) {
      try (Connection connection = masters.borrow(server)) {
        connection.ping();
        return;
      } catch (JedisException e) {
        if (closed || !timedOut(e) || !server.equals(serverOf(key))) {
          return;
        }
        refresh();
      }
    }
  }

  private StoreUnavailableException failed(HostAndPort server, JedisException failure) {
    if (failure instanceof JedisConnectionException
        || failure instanceof JedisClusterOperationException
        || failure instanceof JedisMovedDataException
        || String.valueOf(failure.getMessage()).contains("READONLY")) {
      masters.dropIdleConnections(server);
      kvrocks = null;
      refresh();
    }
    return unavailable(address, failure);
  }

  private void refresh() {
    if (!closed) {
      masters.refresh(server -> !silentServers.has(server));
    }
  }

  /** Whether a call failed at once on a dead connection, as the pool's are after a restart. */
  static boolean wasDisconnected(StoreUnavailableException failure) {
    return failure.getCause() instanceof JedisConnectionException && !timedOut(failure);
  }

  private static boolean timedOut(@Nullable Throwable failure) {
    return failure != null
        && (failure instanceof SocketTimeoutException
            || timedOut(failure.getCause())
            || Arrays.stream(failure.getSuppressed()).anyMatch(Redis::timedOut));
  }

  private static StoreUnavailableException unavailable(RedisAddress address, JedisException e) {
    Throwable cause = e;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    return new StoreUnavailableException("Redis at " + address + ": " + cause.getMessage(), e);
  }

  /** The hosts and ports, without credentials. */
  @Override
  public String toString() {
    return address.toString();
  }

  @Override
  public void close() {
    closed = true;
    masters.jedis().close();
  }
}
