package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.TallyException;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URLDecoder;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import redis.clients.jedis.ConnectionPoolConfig;
import redis.clients.jedis.DefaultJedisClientConfig;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.JedisClientConfig;
import redis.clients.jedis.RedisProtocol;
import redis.clients.jedis.SslOptions;
import redis.clients.jedis.providers.ClusterConnectionProvider;
import redis.clients.jedis.providers.ConnectionProvider;
import redis.clients.jedis.providers.PooledConnectionProvider;
import redis.clients.jedis.providers.SentineledConnectionProvider;

/** A Redis URI. Unlike {@link java.net.URI}, it may list several hosts and never shows secrets. */
final class RedisAddress {
  private static final String FORMS =
      "redis://[user:password@]host:port[/db], redis-cluster://host:port,host:port or"
          + " redis-sentinel://host:port,host:port[/db]?master=NAME[&sentinel-password=SECRET]"
          + " (rediss for TLS)";
  private static final List<String> OPTIONS =
      List.of(
          "master",
          "sentinel-password",
          "pool-size",
          "timeout-ms",
          "key-store",
          "key-store-password",
          "trust-store",
          "trust-store-password");
  private static final String HOST = "(?:[\\w.-]+|\\[[0-9a-fA-F:]+])(?::\\d{1,5})?";
  private static final Pattern URI =
      Pattern.compile(
          "redis(?<tls>s)?(?:-(?<mode>cluster|sentinel))?://"
              + "(?:(?:(?<user>[^:@]*):)?(?<password>.*)@)?"
              + ("(?<hosts>" + HOST + "(?:," + HOST + ")*)")
              + "(?:/(?<db>\\d{1,4})?)?"
              + "(?:\\?(?<options>.+))?");
  private static final Pattern AT_IN_OPTION =
      Pattern.compile("\\?(?:" + String.join("|", OPTIONS) + ")=.*@");

  private final Matcher parts;
  private final String mode;
  private final Map<String, String> options = new HashMap<>();

  RedisAddress(String uri) {
    if (AT_IN_OPTION.matcher(uri).find()) { // The rest of the option would pass for the host.
      throw new TallyException("the Redis URI has an @ in an option; write it as %40");
    }
    parts = URI.matcher(uri);
    if (!parts.matches()) {
      throw malformed();
    }
    mode = parts.group("mode") == null ? "" : parts.group("mode");
    if (parts.group("options") != null) {
      Arrays.stream(parts.group("options").split("&", -1)).forEach(this::addOption);
    }
    if (mode.equals("sentinel") != options.containsKey("master")
        || (mode.isEmpty() && hosts().size() > 1)) {
      throw malformed();
    }
  }

  private void addOption(String option) {
    String[] pair = option.split("=", 2);
    if (pair.length < 2 || pair[1].isEmpty() || !OPTIONS.contains(pair[0])) {
      throw new TallyException(
          "the Redis URI has an unknown or empty option; it takes " + String.join(", ", OPTIONS));
    } else if (pair[0].contains("-store") && parts.group("tls") == null) {
      throw new TallyException("the Redis URI has " + pair[0] + ", so it must begin with rediss");
    } else if (options.put(pair[0], decoded(pair[0], pair[1])) != null) {
      throw new TallyException("the Redis URI has " + pair[0] + " twice");
    }
  }

  RedisAddress waitingAtMost(Duration most) {
    options.put("timeout-ms", Long.toString(Math.min(timeout().toMillis(), most.toMillis())));
    return this;
  }

  /** How long to wait for a connection, a place in the pool or a reply. */
  Duration timeout() {
    return Duration.ofMillis(number("timeout-ms", 5_000, 600_000));
  }

  /** A command that blocks fails after {@code silence}, unless that is zero. */
  ConnectionProvider connect(Duration silence) {
    var pool = new ConnectionPoolConfig();
    pool.setMaxTotal(number("pool-size", 32, 10_000));
    pool.setMaxIdle(pool.getMaxTotal());
    pool.setMaxWait(timeout());
    pool.setJmxEnabled(false);
    JedisClientConfig client =
        common()
            .blockingSocketTimeoutMillis((int) silence.toMillis())
            .user(credential("user"))
            .password(credential("password"))
            .database(parts.group("db") == null ? 0 : Integer.parseInt(parts.group("db")))
            .build();
    return switch (mode) {
      case "cluster" -> new ClusterConnectionProvider(hosts(), client, pool);
      case "sentinel" ->
          new SentineledConnectionProvider(
              options.get("master"),
              client,
              pool,
              hosts(),
              common().password(options.get("sentinel-password")).build());
      default -> new PooledConnectionProvider(firstHost(), client, pool);
    };
  }

  private DefaultJedisClientConfig.Builder common() {
    var config =
        DefaultJedisClientConfig.builder()
            .protocol(RedisProtocol.RESP2)
            .timeoutMillis((int) timeout().toMillis());
    return parts.group("tls") == null ? config : config.sslOptions(tls());
  }

  private SslOptions tls() {
    SslOptions.Builder tls = SslOptions.builder().keyStoreType("PKCS12").trustStoreType("PKCS12");
    for (String store : List.of("key-store", "trust-store")) {
      if (options.containsKey(store)) {
        var file = new File(options.get(store));
        char[] password = options.getOrDefault(store + "-password", "").toCharArray();
        try {
          tls =
              store.equals("key-store")
                  ? tls.keystore(file, password)
                  : tls.truststore(file, password);
          tls.build().createSslContext(); // Or else it would fail as a connection does.
        } catch (IOException | GeneralSecurityException | IllegalArgumentException e) {
          throw new TallyException(
              "cannot read the Redis URI's %s %s: %s".formatted(store, file, e.getMessage()), e);
        }
      }
    }
    return tls.build();
  }

  HostAndPort firstHost() {
    return hosts().iterator().next();
  }

  private Set<HostAndPort> hosts() {
    String defaultPort = mode.equals("sentinel") ? ":26379" : ":6379";
    List<HostAndPort> hosts =
        Arrays.stream(parts.group("hosts").split(",", -1))
            .map(host -> HostAndPort.from(host.matches(".*:\\d+") ? host : host + defaultPort))
            .toList();
    return new LinkedHashSet<>(hosts);
  }

  private int number(String option, int otherwise, int most) {
    String text = options.getOrDefault(option, Integer.toString(otherwise));
    if (!text.matches("[1-9]\\d{0,8}") || Integer.parseInt(text) > most) {
      throw new TallyException("the Redis URI's %s must be from 1 to %d".formatted(option, most));
    }
    return Integer.parseInt(text);
  }

  private @Nullable String credential(String part) {
    String text = parts.group(part);
    return text == null || text.isEmpty() ? null : decoded(part, text);
  }

  private static String decoded(String part, String text) {
    try {
      return URLDecoder.decode(text.replace("+", "%2B"), UTF_8);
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
