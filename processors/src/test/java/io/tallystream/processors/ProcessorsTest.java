package io.tallystream.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.noop.NoopCounter;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.projection.Projection;
import io.tallystream.projection.progress.Progress;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.redis.RedisStore;
import io.tallystream.testkit.TestServers;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.StoredFormat;
import io.tallystream.topics.TopicPlan;
import io.tallystream.topics.Topics;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.TopicAuthorizationException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Which failures the processors survive. A broker gives these only in narrow races, so a meter
 * throws them, after an event has changed its facts and before the transaction commits.
 */
class ProcessorsTest {
  private static final Layout LAYOUT = new Layout(1, ZoneOffset.UTC);
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  /** A thread that stayed in its group would hold up its successor for longer than our patience. */
  private final Kafka kafka =
      new Kafka(
          Map.of("bootstrap.servers", TestServers.kafka(), "session.timeout.ms", "200000"),
          TestServers.newNamespace());

  private final Queue<RuntimeException> failures = new ConcurrentLinkedQueue<>();

  @TempDir Path state;

  @Test
  @SuppressWarnings("try") // The projection only has to run.
  void aLostTransactionIsDoneAgainAndCountsOnce() {
    failures.add(new InvalidTxnStateException("aborted by the broker"));
    failures.add(new TransactionAbortableException("to be aborted"));
    failures.add(new InvalidPidMappingException("forgotten by the broker"));
    failures.add(new KafkaException("Unexpected error from SyncGroup: The coordinator is loading"));
    var meters = new SimpleMeterRegistry();
    try (Processors processors = startWithOneView();
        var redis = Redis.open(TestServers.redis().toString())) {
      var store = new RedisStore(redis, kafka.namespace(), meters);
      try (var projection = Projection.start(kafka, LAYOUT, store, RedisStore.BATCHING, meters);
          var progress = new Progress(kafka, LAYOUT, List.of(store))) {
        assertThat(CompletableFuture.anyOf(progress.shown(), processors.ended()))
            .succeedsWithin(PATIENCE);
      }
      String item = new ShardKeys(kafka.namespace(), 0).item("p");
      assertThat(failures).isEmpty();
      assertThat(redis.<String>call(jedis -> jedis.hget(item, "views"))).isEqualTo("1");
    }
  }

  @Test
  void aRefusalEndsThem() {
    failures.add(new TopicAuthorizationException("not allowed"));
    try (Processors processors = startWithOneView()) {
      assertThat(processors.ended())
          .failsWithin(PATIENCE)
          .withThrowableThat()
          .withMessageContaining("not allowed");
    }
  }

  /**
   * The view has neither user nor id, so nothing but the transaction keeps it from counting twice.
   */
  private Processors startWithOneView() {
    Topics.prepare(TopicPlan.of(kafka), Optional.of(1), Optional.empty());
    try (var producer =
        new KafkaProducer<>(
            kafka.settingsOver(Map.of()), new ByteArraySerializer(), new ByteArraySerializer())) {
      byte[] view = EventJson.write(Event.view(null, "p"));
      kafka.await(producer.send(new ProducerRecord<>(kafka.namespace().topic(Input.VIEWS), view)));
    }
    return Processors.start(
        kafka,
        LAYOUT,
        StoredFormat.fixed(StoredFormat.LATEST),
        new Processors.Options(state, 1, List.of()),
        new FailingMeters());
  }

  private final class FailingMeters extends SimpleMeterRegistry {
    @Override
    protected Counter newCounter(Meter.Id id) {
      return new NoopCounter(id) {
        @Override
        public void increment(double amount) {
          RuntimeException failure = failures.poll();
          if (failure != null) {
            throw failure;
          }
        }
      };
    }
  }
}
