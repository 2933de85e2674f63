package io.tallystream.processors;

import io.micrometer.core.instrument.MeterRegistry;
import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.processors.shard.Shard;
import io.tallystream.processors.state.BeforeCommit;
import io.tallystream.topics.Kafka;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.serialization.Serde;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.kstream.Consumed;
import org.apache.kafka.streams.kstream.KStream;
import org.apache.kafka.streams.kstream.Named;
import org.apache.kafka.streams.kstream.Produced;
import org.apache.kafka.streams.kstream.Repartitioned;
import org.apache.kafka.streams.processor.StreamPartitioner;
import org.apache.kafka.streams.state.Stores;

/**
 * Validate, route by subject, decide. The changelog of the deciders' store is the facts topic.
 * Nothing here calls Redis or MySQL, which a Kafka transaction could not cover. The names of the
 * store and of the repartition are stored formats.
 */
final class TallyTopology {
  private static final Serde<byte[]> BYTES = Serdes.ByteArray();

  private TallyTopology() {}

  static Topology build(Kafka kafka, Intake intake, List<QueueFeed> feeds, MeterRegistry registry) {
    Layout layout = intake.layout();
    Map<String, Input> inputs =
        Arrays.stream(Input.values())
            .collect(Collectors.toMap(kafka.namespace()::topic, input -> input));
    Set<Decider> running = ConcurrentHashMap.newKeySet();
    var limits = Shard.Limits.oneOf(running::size);
    String rejects = kafka.namespace().rejectsTopic();
    var meters = new EventMeters(registry);

    var builder = new StreamsBuilder();
    builder.addStateStore(
        Stores.keyValueStoreBuilder(
            Stores.persistentKeyValueStore(Decider.FACTS), Serdes.Bytes(), BYTES));
    builder.addStateStore(BeforeCommit.named(Decider.BEFORE_COMMIT));
    builder.addStateStore(BeforeCommit.named(Router.BEFORE_COMMIT));

    KStream<Integer, byte[]> read =
        builder.stream(
                kafka.inputTopics(),
                Consumed.with(BYTES, BYTES).withTimestampExtractor(TallyTopology::appendTime))
            .process(
                () -> new Router(intake, inputs, Pace::ofThisThread, meters),
                Named.as("route"),
                Router.BEFORE_COMMIT);
    read.filter((shard, bytes) -> shard == null)
        .to(rejects, Produced.with(Serdes.Integer(), BYTES));
    read.repartition( // It passes over the rejects, which have no key.
            Repartitioned.with(Serdes.Integer(), BYTES)
                .withName("routed")
                .withNumberOfPartitions(layout.shards())
                .withStreamPartitioner(new ByShard()))
        .process(
            () ->
                new Decider(
                    layout, intake.format(), limits, running, feeds, Pace::ofThisThread, meters),
            Named.as("decide"),
            Decider.FACTS,
            Decider.BEFORE_COMMIT)
        .to(
            (queue, job, context) -> queue == null ? rejects : kafka.jobsTopic(queue),
            Produced.with(Serdes.String(), BYTES));
    return builder.build();
  }

  /** A topic that a producer made before our first start may hold records with no stamp. */
  private static long appendTime(ConsumerRecord<Object, Object> record, long previous) {
    return record.timestamp() < 0 ? System.currentTimeMillis() : record.timestamp();
  }

  private static final class ByShard implements StreamPartitioner<Integer, byte[]> {
    @Override
    @SuppressWarnings("removal") // It is still the interface's one abstract method.
    public Optional<Set<Integer>> partitions(String topic, Integer shard, byte[] event, int count) {
      return Optional.of(Set.of(shard));
    }
  }
}
