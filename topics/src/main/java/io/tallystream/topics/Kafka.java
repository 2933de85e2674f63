package io.tallystream.topics;

import static java.util.Objects.requireNonNullElse;

import io.tallystream.core.Input;
import io.tallystream.core.Namespace;
import io.tallystream.core.TallyException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.utils.Utils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A Kafka cluster and the names that one namespace has in it.
 *
 * @param settings go to every client, and include {@code bootstrap.servers}
 */
public record Kafka(Map<String, String> settings, Namespace namespace) {
  public static final Duration TIMEOUT = Duration.ofSeconds(15);

  private static final Duration PATIENT_TIMEOUT = Duration.ofMinutes(2);
  private static final Logger LOG = LoggerFactory.getLogger(Kafka.class);

  private static final Pattern FORMAT_MARK = Pattern.compile("\\.format-(\\d{1,9})");

  public Kafka {
    settings = Map.copyOf(settings);
  }

  public static Kafka at(String servers, Namespace namespace) {
    return new Kafka(Map.of(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, servers), namespace);
  }

  /** The Kafka Streams application, which is also its consumer group. */
  public String applicationId() {
    return namespace.processorsGroup();
  }

  public List<String> inputTopics() {
    return Arrays.stream(Input.values()).map(namespace::topic).toList();
  }

  /** Valid events, each in the partition of its shard. Kafka Streams derives the name. */
  public String routedTopic() {
    return namespace.routedTopic();
  }

  /** The changelog of the processors' store. Kafka Streams derives the name. */
  public String factsTopic() {
    return namespace.factsTopic();
  }

  public String layoutTopic() {
    return namespace.qualify("layout");
  }

  /** The backlog of a queue that events feed. It has one partition. */
  public String jobsTopic(String queue) {
    return namespace.qualify("jobs." + queue);
  }

  /** The settings for one client: {@code defaults}, unless the user has set them otherwise. */
  public Map<String, Object> settingsOver(Map<String, ?> defaults) {
    Map<String, Object> all = new HashMap<>(defaults);
    all.put(CommonClientConfigs.ENABLE_METRICS_PUSH_CONFIG, false);
    all.putAll(settings);
    return all;
  }

  /**
   * The client id of a member of one of the namespace's groups. It says which format this release
   * reads, which is how {@link Upgrade} tells the members of an older one.
   */
  public String memberId(String group) {
    String name = settings.getOrDefault(CommonClientConfigs.CLIENT_ID_CONFIG, group);
    return name + ".format-" + StoredFormat.LATEST;
  }

  /** The same for a further member of a group, whose client id must be its own in this JVM. */
  public Kafka forThread(String group, int number) {
    Map<String, String> own = new HashMap<>(settings);
    String id = CommonClientConfigs.CLIENT_ID_CONFIG;
    own.put(id, settings.getOrDefault(id, namespace.name()) + "-" + group + "-" + number);
    return new Kafka(own, namespace);
  }

  static boolean readsLatestFormat(String clientId) {
    return FORMAT_MARK
        .matcher(clientId)
        .results()
        .anyMatch(mark -> Integer.parseInt(mark.group(1)) >= StoredFormat.LATEST);
  }

  /** How long a call may take: {@link #TIMEOUT}, unless {@code default.api.timeout.ms} is set. */
  public Duration timeout() {
    String millis = settings.getOrDefault(CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, "");
    return millis.matches("\\d{1,9}") ? Duration.ofMillis(Long.parseLong(millis)) : TIMEOUT;
  }

  /**
   * The same for long work, which a busy broker must not end. Where no server accepts a connection,
   * the address is more likely wrong, and calls fail as soon as ever.
   */
  public Kafka patient() {
    String servers = settings.getOrDefault(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG, "");
    if (Arrays.stream(servers.split(",")).map(String::strip).noneMatch(Kafka::accepts)) {
      return this;
    }
    Map<String, String> longer = new HashMap<>(settings);
    longer.putIfAbsent(
        CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG, "" + PATIENT_TIMEOUT.toMillis());
    return new Kafka(longer, namespace);
  }

  private static boolean accepts(String server) {
    try (var socket = new Socket()) {
      socket.connect(
          new InetSocketAddress(
              Utils.getHost(server), requireNonNullElse(Utils.getPort(server), -1)),
          2_000);
      return true;
    } catch (IOException | IllegalArgumentException e) {
      return false;
    }
  }

  /** Its calls fail after {@link #TIMEOUT}, unless the user has set a timeout. */
  public Admin admin() {
    String request = CommonClientConfigs.REQUEST_TIMEOUT_MS_CONFIG;
    String call = CommonClientConfigs.DEFAULT_API_TIMEOUT_MS_CONFIG;
    // The client refuses a call's timeout that is shorter than a request's.
    String timeout = settings.getOrDefault(request, "" + timeout().toMillis());
    if (timeout.matches("\\d{1,9}") && settings.containsKey(request)) {
      timeout = "" + Math.max(timeout().toMillis(), Long.parseLong(timeout));
    }
    try {
      return Admin.create(settingsOver(Map.of(call, timeout, request, timeout)));
    } catch (KafkaException e) {
      throw failure(e);
    }
  }

  /** Makes one call, with a client of its own. */
  <T> T ask(Function<Admin, Future<T>> call) {
    Admin admin = admin();
    try {
      return await(call.apply(admin));
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  /**
   * A consumer that sees only committed records and neither commits nor resets offsets by itself,
   * unless {@code required} says otherwise. The user has the last word on how long the fetches of a
   * group's member wait.
   */
  public Consumer<byte[], byte[]> consumer(Map<String, ?> required) {
    Map<String, Object> all = settingsOver(Map.of());
    all.put(ConsumerConfig.ISOLATION_LEVEL_CONFIG, "read_committed");
    all.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
    all.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "none");
    all.put(ConsumerConfig.ALLOW_AUTO_CREATE_TOPICS_CONFIG, false);
    all.putAll(required);
    if (required.get(ConsumerConfig.GROUP_ID_CONFIG) instanceof String group) {
      all.put(ConsumerConfig.CLIENT_ID_CONFIG, memberId(group));
      String wait = ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG;
      all.computeIfPresent(wait, (name, ours) -> settings.getOrDefault(name, ours.toString()));
    }
    try {
      return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    } catch (KafkaException e) {
      throw failure(e);
    }
  }

  /** Waits for a client's result. A failure is the cause of the {@link TallyException} thrown. */
  public <T> T await(Future<T> result) {
    try {
      if (timeout().compareTo(TIMEOUT) > 0) {
        try {
          return result.get(TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (java.util.concurrent.TimeoutException slow) {
          LOG.warn("{} is slow to answer; waiting for up to {} s", this, timeout().toSeconds());
        }
      }
      return result.get();
    } catch (ExecutionException e) {
      throw failure(e.getCause() == null ? e : e.getCause());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new TallyException("interrupted while waiting for " + this, e);
    }
  }

  /** A client's failure as a message that names this cluster. */
  public TallyException failure(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    return new TallyException(
        this + (root instanceof TimeoutException ? " does not answer" : ": " + root.getMessage()),
        failure);
  }

  /** Names the servers alone, since settings may hold secrets. */
  @Override
  public String toString() {
    return "Kafka at " + settings.get(CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG);
  }
}
