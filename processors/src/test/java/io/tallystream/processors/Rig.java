package io.tallystream.processors;

import static io.tallystream.facts.ShardFacts.UPGRADE;
import static io.tallystream.facts.ShardFacts.UPKEEP;
import static io.tallystream.facts.TimeFacts.OFFSETS;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ShardFacts;
import io.tallystream.facts.ShardFacts.Upkeep;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.StoredFormat;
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
import org.apache.kafka.common.serialization.IntegerSerializer;
import org.apache.kafka.streams.TopologyTestDriver;
import org.apache.kafka.streams.test.TestRecord;

/** The real topology on one shard, seen as a projection sees it: through the facts topic. */
final class Rig implements AutoCloseable {
  static final Instant NOW = Instant.parse("2024-06-01T12:00:00Z");
  static final Kafka KAFKA = Kafka.at("127.0.0.1:1", Namespace.DEFAULT);

  final SimpleMeterRegistry meters = new SimpleMeterRegistry();
  private final TopologyTestDriver driver;
  private final Map<Fact, Fact> facts = new HashMap<>();
  private int factRecords;

  Rig(Path folder, int format, QueueFeed... feeds) {
    var settings = new Properties();
    settings.putAll(Processors.settings(KAFKA, folder, 1, 1));
    var layout = new Layout(1, ZoneId.of("Europe/Berlin"));
    driver =
        new TopologyTestDriver(
            TallyTopology.build(
                KAFKA,
                new Intake(layout, StoredFormat.fixed(format), "origin"),
                List.of(feeds),
                meters),
            settings,
            NOW);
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
    while (upkeep().sweepsEnded() < upkeep().sweepsBegun()) {
      tick();
    }
  }

  /** Sends a parcel to the shard, as commands do. */
  void order(byte[] parcel) {
    driver
        .createInputTopic(KAFKA.routedTopic(), new IntegerSerializer(), new ByteArraySerializer())
        .pipeInput(0, parcel, NOW);
  }

  Upkeep upkeep() {
    return requireNonNullElse(get(UPKEEP, ShardFacts.ONLY), Upkeep.ZERO);
  }

  <K, V> V get(FactType<K, V> type, K key) {
    readFacts();
    Fact fact = facts.get(type.fact(key, null));
    return fact == null ? null : type.value(fact);
  }

  /** An item's counts over a span, as readers get them. */
  <K> Counts counts(FactType<K, Score> type, K key) {
    Score score = get(type, key);
    return score == null ? null : score.counts().shown();
  }

  /** The tags of which at least one fact exists, but for those that every shard has. */
  Set<Integer> tags() {
    var usual = Set.of(UPKEEP.tag(), UPGRADE.tag(), OFFSETS.tag());
    return facts().stream()
        .map(Fact::tag)
        .filter(tag -> !usual.contains(tag))
        .collect(Collectors.toSet());
  }

  <K> List<K> keys(FactType<K, ?> type) {
    return facts().stream().filter(fact -> fact.tag() == type.tag()).map(type::key).toList();
  }

  List<Fact> facts() {
    readFacts();
    return List.copyOf(facts.values());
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
      facts.compute(fact, (key, older) -> record.value() == null ? null : fact);
      factRecords++;
    }
  }

  @Override
  public void close() {
    driver.close();
  }
}
