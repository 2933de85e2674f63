package io.tallystream.processors;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactKey;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.ShardTotals;
import io.tallystream.core.facts.ShardTotals.Tally;
import io.tallystream.projection.Kafka;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;

/** The real topology on one shard, seen as a projection sees it: through the facts topic. */
final class Rig implements AutoCloseable {
  static final Instant NOW = Instant.parse("2024-06-01T12:00:00Z");
  static final Kafka KAFKA = Kafka.at("127.0.0.1:1", Namespace.DEFAULT);

  final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final TopologyTestDriver driver;
  private final Map<FactKey<?>, Fact> facts = new HashMap<>();
  private int factRecords;

  Rig(Path folder, QueueFeed... feeds) {
    var settings = new Properties();
    settings.putAll(Processors.settings(KAFKA, folder, 1));
    var layout = new Layout(1, ZoneId.of("Europe/Berlin"));
    driver =
        new TopologyTestDriver(
            TallyTopology.build(KAFKA, layout, List.of(feeds), meters), settings, NOW);
  }

  /** The given second of 2024-05-01, 10:00 UTC. */
  static Instant second(long second) {
    return Instant.parse("2024-05-01T10:00:00Z").plusSeconds(second);
  }

  void send(Event... events) {
    for (Event event : events) {
      send(event.type().input(), EventJson.write(event));
    }
  }

  void send(Input input, String json) {
    send(input, json.getBytes(UTF_8));
  }

  void send(Input input, byte[] bytes) {
    var bytesOut = new ByteArraySerializer();
    driver
        .createInputTopic(Namespace.DEFAULT.topic(input), bytesOut, bytesOut)
        .pipeInput(null, bytes, NOW);
  }

  void tick() {
    driver.advanceWallClockTime(Duration.ofMillis(100));
  }

  void finishSweeps() {
    for (Tally tally = tally(); tally.sweepsEnded() < tally.sweepsBegun(); tally = tally()) {
      tick();
    }
  }

  Tally tally() {
    Tally tally = get(new ShardTotals());
    return tally == null ? Tally.ZERO : tally;
  }

  <V> V get(FactKey<V> key) {
    readFacts();
    return facts.containsKey(key) ? facts.get(key).value(key) : null;
  }

  /** The types of which at least one fact exists. */
  Set<FactType> types() {
    readFacts();
    return facts.values().stream().map(Fact::type).collect(Collectors.toSet());
  }

  List<FactKey<?>> keys() {
    readFacts();
    return List.copyOf(facts.keySet());
  }

  int factRecords() {
    readFacts();
    return factRecords;
  }

  /** The records that the topic has gained since the last call. */
  List<TestRecord<byte[], byte[]>> drain(String topic) {
    var bytesIn = new ByteArrayDeserializer();
    return driver.createOutputTopic(topic, bytesIn, bytesIn).readRecordsToList();
  }

  private void readFacts() {
    for (TestRecord<byte[], byte[]> record : drain(KAFKA.factsTopic())) {
      var fact = new Fact(record.key(), record.value());
      facts.compute(fact.key(), (key, older) -> record.value() == null ? null : fact);
      factRecords++;
    }
  }

  @Override
  public void close() {
    driver.close();
  }
}
