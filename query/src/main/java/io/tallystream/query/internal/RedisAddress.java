package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.TallyException;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisClient;
import redis.clients.jedis.RedisClusterClient;
import redis.clients.jedis.RedisSentinelClient;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.UnifiedJedis;

/** A Redis URI. Unlike {@link java.net.URI}, it may list several hosts and never shows secrets. */
final class RedisAddress {
  private static final String FORMS =
      "redis://[user:password@]host:port[/db], redis-cluster://host:port,host:port or"
          + " redis-sentinel://host:port,host:port[/db]?master=NAME[&sentinel-password=SECRET]"
          + " (rediss for TLS)";
  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+])(?::\\d{1,5})?";
  private static final Pattern URI =
      Pattern.compile(
          "redis(?<tls>s)?(?:-(?<mode>cluster|sentinel))?://"
              + "(?:(?:(?<user>[^:@]*):)?(?<password>.*)@)?"
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*)")
              + "(?:/(?<db>\\d{1,4})?)?"
              + "(?:\\?master=(?<master>[^&]+)(?:&sentinel-password=(?<sentinelPassword>[^&]+))?)?");
  private static final Duration TIMEOUT = Duration.ofSeconds(5);

  private final Matcher parts;
  private final String mode;

  RedisAddress(String uri) {
    parts = URI.matcher(uri);
    if (!parts.matches()) {
      throw malformed();
    }
    mode = parts.group("mode") == null ? "" : parts.group("mode");
    if (mode.equals("sentinel") != (parts.group("master") != null)
        || (mode.isEmpty() && hosts().size() > 1)) {
      throw malformed();
    }
  }

  /** A command that blocks fails after {@code silence}, unless that is zero. */
  UnifiedJedis connect(int connections, Duration silence) {
    var pool = new ConnectionPoolConfig();
    pool.setMaxTotal(connections);
    pool.setMaxIdle(connections);
    pool.setMaxWait(TIMEOUT);
    pool.setJmxEnabled(false);
    JedisClientConfig client =
        common()
            .blockingSocketTimeoutMillis((int) silence.toMillis())
            .user(decoded("user"))
            .password(decoded("password"))
            .database(parts.group("db") == null ? 0 : Integer.parseInt(parts.group("db")))
            .build();
    return switch (mode) {
      case "cluster" ->
          RedisClusterClient.builder()
              .nodes(hosts())
              .maxAttempts(3)
              .maxTotalRetriesDuration(Duration.ofSeconds(2))
              .clientConfig(client)
              .poolConfig(pool)
              .build();
      case "sentinel" ->
          RedisSentinelClient.builder()
              .sentinels(hosts())
              .masterName(decoded("master"))
              .sentinelClientConfig(common().password(decoded("sentinelPassword")).build())
              .clientConfig(client)
              .poolConfig(pool)
              .build();
      default ->
          RedisClient.builder()
              .hostAndPort(hosts().iterator().next())
              .clientConfig(client)
              .poolConfig(pool)
              .build();
    };
  }

  private DefaultJedisClientConfig.Builder common() {
    var config = DefaultJedisClientConfig.builder().resp2().timeoutMillis((int) TIMEOUT.toMillis());
    return parts.group("tls") == null ? config : config.sslOptions(SslOptions.defaults());
  }

  private Set<HostAndPort> hosts() {
    String defaultPort = mode.equals("sentinel") ? ":26379" : ":6379";
    List<HostAndPort> hosts =
        Arrays.stream(parts.group("hosts").split(",", -1))
            .map(host -> HostAndPort.from(host.matches(".*:\\d+") ? host : host + defaultPort))
            .toList();
    return new LinkedHashSet<>(hosts);
  }

  private @Nullable String decoded(String part) {
    String text = parts.group(part);
    try {
      return text == null || text.isEmpty()
          ? null
          : URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw new TallyException("the Redis URI has a stray % in its " + part + "; write it as %25");
    }
  }

  private static TallyException malformed() {
    return new TallyException("the Redis URI is not of the form " + FORMS);
  }

  @Override
  public String toString() {
    return parts.group("hosts");
  }
}
