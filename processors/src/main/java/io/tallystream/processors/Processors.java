package io.tallystream.processors;

import static org.apache.kafka.streams.StreamsConfig.consumerPrefix;
import static org.apache.kafka.streams.StreamsConfig.producerPrefix;

import io.micrometer.core.instrument.MeterRegistry;
import io.tallystream.core.Layout;
import io.tallystream.core.TallyException;
import io.tallystream.processors.state.RocksSettings;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.Outages;
import io.tallystream.topics.StoredFormat;
import io.tallystream.topics.TopicPlan;
import io.tallystream.topics.Topics;
import io.tallystream.topics.stuck.Unblocker;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.streams.CloseOptions;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.errors.MissingSourceTopicException;
import org.apache.kafka.streams.errors.ProcessorStateException;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;

/** Runs the topology, exactly once, on whichever shards the group gives this process. */
public final class Processors implements AutoCloseable {
  /**
   * What may differ between processes. All should have the same standbys and feeds.
   *
   * @param stateDir holds a copy of the facts, which is restored from Kafka when it is missing
   * @param standbys how many other processes keep a shard's copy up to date, ready to take over
   */
  public record Options(Path stateDir, int threads, int standbys, List<QueueFeed> feeds) {
    /** With no standbys. */
    public Options(Path stateDir, int threads, List<QueueFeed> feeds) {
      this(stateDir, threads, 0, feeds);
    }
  }

  private static final Duration PAUSE = Duration.ofMillis(500);

  private final Kafka kafka;
  private final Unblocker unblocker;
  private final KafkaStreams streams;
  private final CompletableFuture<Void> ended = new CompletableFuture<>();

  private Processors(Kafka kafka, KafkaStreams streams) {
    this.kafka = kafka;
    this.streams = streams;
    unblocker = Unblocker.start(kafka);
  }

  /** Starts processing. The topics must exist. */
  public static Processors start(
      Kafka kafka, Layout layout, StoredFormat format, Options options, MeterRegistry registry) {
    // A folder for each facts topic, or state left from another cluster would pass for this one's.
    Path stateDir = options.stateDir().resolve("facts-" + Topics.factsId(kafka));
    Map<String, Object> settings = settings(kafka, stateDir, options.threads(), layout.shards());
    settings.putIfAbsent(StreamsConfig.NUM_STANDBY_REPLICAS_CONFIG, options.standbys());
    try {
      var streams =
          new KafkaStreams(
              TallyTopology.build(
                  kafka,
                  new Intake(layout, format, Intake.originOf(kafka)),
                  options.feeds(),
                  registry),
              new StreamsConfig(settings),
              new StreamClients(kafka, layout));
      var processors = new Processors(kafka, streams);
      streams.setUncaughtExceptionHandler(processors::failed);
      streams.start();
      return processors;
    } catch (KafkaException e) {
      throw new TallyException(
          "cannot start the processors with state in " + stateDir + ": " + e.getMessage(), e);
    }
  }

  /** Completes when processing has stopped: exceptionally if trying again cannot help. */
  public CompletableFuture<Void> ended() {
    return ended;
  }

  static Map<String, Object> settings(Kafka kafka, Path stateDir, int threads, int shards) {
    Map<String, Object> tuning = new HashMap<>();
    tuning.put(StreamsConfig.POLL_MS_CONFIG, Pace.TICK.toMillis());
    tuning.put(StreamsConfig.COMMIT_INTERVAL_MS_CONFIG, Pace.SLOWEST_COMMIT.toMillis());
    tuning.put(StreamsConfig.MAX_TASK_IDLE_MS_CONFIG, StreamsConfig.MAX_TASK_IDLE_MS_DISABLED);
    tuning.put(StreamsConfig.BUFFERED_RECORDS_PER_PARTITION_CONFIG, 1_000);
    tuning.put(StreamsConfig.PROBING_REBALANCE_INTERVAL_MS_CONFIG, 60_000);
    tuning.put(StreamsConfig.RECEIVE_BUFFER_CONFIG, -1);
    tuning.put(StreamsConfig.SEND_BUFFER_CONFIG, -1);
    // Few enough that records are handled while in the CPU's cache, and die before a collection.
    tuning.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 500);
    // A partition that is added or resumed waits for the fetch that is under way without it.
    tuning.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 100);
    tuning.put(ConsumerConfig.SESSION_TIMEOUT_MS_CONFIG, 10_000);
    tuning.put(ConsumerConfig.HEARTBEAT_INTERVAL_MS_CONFIG, 1_000);
    tuning.put(ProducerConfig.TRANSACTION_TIMEOUT_CONFIG, 20_000);
    // A transaction that follows another at once may have to wait for its markers.
    tuning.put(producerPrefix(ProducerConfig.RETRY_BACKOFF_MS_CONFIG), 5);
    // Each shard has two batches open at a commit, which must fit the producer's 32 MiB.
    tuning.put(ProducerConfig.BATCH_SIZE_CONFIG, Math.min(256 << 10, (8 << 20) / shards));
    tuning.put(ProducerConfig.COMPRESSION_TYPE_CONFIG, "lz4");

    Map<String, Object> all = kafka.settingsOver(tuning);
    all.put(StreamsConfig.APPLICATION_ID_CONFIG, kafka.applicationId());
    all.put(StreamsConfig.CLIENT_ID_CONFIG, kafka.memberId(kafka.applicationId()));
    all.put(StreamsConfig.PROCESSING_GUARANTEE_CONFIG, StreamsConfig.EXACTLY_ONCE_V2);
    all.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.toString());
    all.put(StreamsConfig.NUM_STREAM_THREADS_CONFIG, threads);
    all.put(StreamsConfig.ROCKSDB_CONFIG_SETTER_CLASS_CONFIG, RocksSettings.class);
    all.put(RocksSettings.SHARDS, shards);
    all.put(consumerPrefix(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG), "earliest");
    all.put(producerPrefix(ProducerConfig.MAX_REQUEST_SIZE_CONFIG), TopicPlan.MAX_REJECT_BYTES);
    return all;
  }

  /** A new thread starts from the last commit. The pause keeps a lasting failure from spinning. */
  private StreamThreadExceptionResponse failed(Throwable failure) {
    if (Outages.isPassing(failure)
        && Outages.causes(failure).stream().noneMatch(Processors::lasts)) {
      LockSupport.parkNanos(PAUSE.toNanos());
      return StreamThreadExceptionResponse.REPLACE_THREAD;
    }
    ended.completeExceptionally(kafka.failure(failure));
    return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
  }

  /** A topic has been deleted, or the local state cannot be used. */
  private static boolean lasts(Throwable failure) {
    return failure instanceof MissingSourceTopicException
        || (failure instanceof ProcessorStateException && failure.getCause() == null);
  }

  /** Commits, and leaves the group so that others take over at once. */
  @Override
  public void close() {
    unblocker.close();
    streams.close(
        CloseOptions.timeout(Duration.ofSeconds(20))
            .withGroupMembershipOperation(CloseOptions.GroupMembershipOperation.LEAVE_GROUP));
    ended.complete(null);
  }
}
