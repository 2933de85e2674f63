package io.tallystream.query.internal;

import io.tallystream.query.StoreUnavailableException;
import java.net.SocketException;
import java.time.Duration;
import java.util.function.Function;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisConnectionException;
import redis.clients.jedis.exceptions.JedisException;
import redis.clients.jedis.exceptions.JedisRedirectionException;

/** A pool of connections to a standalone Redis, a Sentinel group or a Cluster. Thread-safe. */
public final class Redis implements AutoCloseable {
  private static final int DEFAULT_CONNECTIONS = 32;

  private final RedisAddress address;
  private final UnifiedJedis jedis;

  private Redis(RedisAddress address, UnifiedJedis jedis) {
    this.address = address;
    this.jedis = jedis;
  }

  public static Redis open(String uri) {
    return open(uri, DEFAULT_CONNECTIONS);
  }

  /** Opens a pool of at most {@code connections} to each server. */
  public static Redis open(String uri, int connections) {
    return open(new RedisAddress(uri), connections, Duration.ZERO);
  }

  /** Opens another client, for one subscription, which fails after this long a silence. */
  public Redis subscriber(Duration silence) {
    return open(address, 1, silence);
  }

  private static Redis open(RedisAddress address, int connections, Duration silence) {
    try {
      return new Redis(address, address.connect(connections, silence));
    } catch (JedisException e) {
      throw unavailable(address, e);
    }
  }

  /**
   * Does some work with the client.
   *
   * @throws StoreUnavailableException in place of any failure of Redis or of the connection
   */
  public <T> T call(Function<UnifiedJedis, T> work) {
    try {
      return work.apply(jedis);
    } catch (JedisException e) {
      forgetStaleConnections(e);
      throw unavailable(address, e);
    }
  }

  /**
   * Like {@link #call}, for work that may be done twice. Tries a second connection if the first is
   * dead, as the pool's are after Redis has restarted, but never waits out two timeouts.
   */
  <T> T callRepeatable(Function<UnifiedJedis, T> work) {
    try {
      return call(work);
    } catch (StoreUnavailableException e) {
      if (e.getCause() instanceof JedisConnectionException broken && wasClosed(broken)) {
        return call(work);
      }
      throw e;
    }
  }

  private static boolean wasClosed(JedisConnectionException failure) {
    return failure.getCause() instanceof SocketException
        || String.valueOf(failure.getMessage()).contains("end of stream");
  }

  /**
   * After a restart, every pooled connection is dead. After a failover they are alive, but lead to
   * a server that is now a replica, and Jedis would go on handing them out.
   */
  private void forgetStaleConnections(JedisException failure) {
    boolean stale =
        failure instanceof JedisConnectionException
            || failure instanceof JedisRedirectionException
            || String.valueOf(failure.getMessage()).contains("READONLY");
    if (stale && jedis instanceof RedisClient standalone) {
      standalone.getPool().clear();
    } else if (stale && jedis instanceof RedisClusterClient cluster) {
      cluster.refreshClusterTopology(); // Pipelines do not follow a slot that has moved.
    }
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
    jedis.close();
  }
}
