package io.tallystream.topics;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.awaitility.Awaitility.await;

import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.testkit.TestServers;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.junit.jupiter.api.Test;

class TopicsTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  private final Kafka kafka = Kafka.at(TestServers.kafka(), TestServers.newNamespace());

  private Layout prepare(Integer shards, ZoneId zone) {
    return Topics.prepare(
        TopicPlan.of(kafka), Optional.ofNullable(shards), Optional.ofNullable(zone));
  }

  private void create(NewTopic topic) {
    try (Admin admin = kafka.admin()) {
      kafka.await(admin.createTopics(List.of(topic)).all());
      await().until(() -> kafka.await(admin.listTopics().names()).contains(topic.name()));
    }
  }

  @Test
  void theFirstStartFixesTheLayout() {
    assertThatThrownBy(() -> Topics.layout(kafka)).hasMessageContaining("has no namespace");

    assertThat(prepare(2, BERLIN)).isEqualTo(new Layout(2, BERLIN));

    assertThat(prepare(null, null)).isEqualTo(new Layout(2, BERLIN));
    assertThat(Topics.layout(kafka)).isEqualTo(new Layout(2, BERLIN));
    assertThatThrownBy(() -> prepare(3, BERLIN)).hasMessageContaining("shards 2, not 3");
    assertThatThrownBy(() -> prepare(2, ZoneId.of("UTC")))
        .hasMessageContaining("zone Europe/Berlin, not UTC");
  }

  @Test
  void processesThatStartTogetherAgree() {
    var starts =
        Stream.of("UTC", "Asia/Tokyo", "Europe/Berlin")
            .map(
                zone ->
                    CompletableFuture.supplyAsync(
                        () -> prepare(1, ZoneId.of(zone)), task -> new Thread(task).start()))
            .toList();

    assertThat(
            starts.stream()
                .map(
                    start ->
                        start.handle((layout, e) -> e == null ? "started" : e.getMessage()).join()))
        .containsOnlyOnce("started")
        .filteredOn(outcome -> outcome.contains("was created with zone"))
        .hasSize(2);
  }

  @Test
  void theInputsDoNotGrowWithManyShards() {
    assertThat(TopicPlan.of(kafka).topics(512))
        .extracting(NewTopic::name, NewTopic::numPartitions)
        .contains(
            tuple(kafka.factsTopic(), 512),
            tuple(kafka.routedTopic(), 512),
            tuple(kafka.namespace().topic(Input.LIKES), 16));
  }

  @Test
  void aTopicThatAProducerMadeFirstGetsAppendTimes() {
    String likes = kafka.namespace().topic(Input.LIKES);
    create(new NewTopic(likes, 3, (short) 1));

    prepare(1, null);

    awaitSetting(likes, "message.timestamp.type", "LogAppendTime");
  }

  @Test
  void aFactsTopicThatWouldExpireIsRefused() {
    create(new NewTopic(kafka.factsTopic(), 1, (short) 1));

    assertThatThrownBy(() -> prepare(1, null))
        .hasMessageContaining("set its cleanup.policy to compact");
  }

  @Test
  void topicsMadeByHandAreMendedButAChoiceIsOnlyWarnedOf() {
    String likes = kafka.namespace().topic(Input.LIKES);
    create(new NewTopic(kafka.layoutTopic(), 1, (short) 1));
    create(
        new NewTopic(kafka.routedTopic(), 1, (short) 1).configs(Map.of("retention.ms", "60000")));
    create(
        new NewTopic(kafka.factsTopic(), 1, (short) 1)
            .configs(Map.of("cleanup.policy", "compact")));
    create(new NewTopic(likes, 1, (short) 1).configs(Map.of("retention.ms", "3600000")));
    List<String> warnings = new ArrayList<>();

    Topics.prepare(TopicPlan.of(kafka), Optional.of(1), Optional.empty(), warnings::add);

    assertThat(warnings)
        .containsExactly(
            likes
                + ": without retention.ms=604800000, events that wait for the processors are deleted sooner");
    awaitSetting(likes, "retention.ms", "3600000");
    awaitSetting(kafka.layoutTopic(), "retention.ms", "-1");
    awaitSetting(kafka.routedTopic(), "retention.ms", "-1");
    awaitSetting(kafka.factsTopic(), "min.compaction.lag.ms", "600000");
    awaitSetting(kafka.factsTopic(), "max.compaction.lag.ms", "604800000");
    awaitSetting(kafka.factsTopic(), "delete.retention.ms", "1209600000");
  }

  @Test
  void aLimitThatIsOffIsTheLongestOfAll() {
    var tombstones = new Need("delete.retention.ms", "5", Need.Bound.AT_LEAST, Need.Rank.SPARE, "");

    assertThat(Stream.of("-1", null, "5", "9223372036854775807"))
        .allMatch(value -> tombstones.isMetBy(new ConfigEntry(tombstones.name(), value)));
    assertThat(tombstones.isMetBy(new ConfigEntry(tombstones.name(), "4"))).isFalse();
  }

  @Test
  void anExpiredLayoutIsWrittenAgainFromBothSettings() {
    prepare(2, BERLIN);
    try (Admin admin = kafka.admin()) {
      var layout = new TopicPartition(kafka.layoutTopic(), 0);
      kafka.await(admin.deleteRecords(Map.of(layout, RecordsToDelete.beforeOffset(1))).all());
    }

    assertThatThrownBy(() -> prepare(2, null)).hasMessageContaining("with the shards and zone");
    prepare(2, BERLIN);

    assertThat(Topics.layout(kafka)).isEqualTo(new Layout(2, BERLIN));
  }

  @Test
  void rejectsAreReadFromEveryPartition() {
    String topic = kafka.namespace().rejectsTopic();
    create(new NewTopic(topic, 2, (short) 1));
    var bytes = new ByteArraySerializer();
    try (var producer = new KafkaProducer<>(kafka.settingsOver(Map.of()), bytes, bytes)) {
      for (int i = 0; i < 5; i++) {
        var record =
            new ProducerRecord<byte[], byte[]>(
                topic, i % 2, System.currentTimeMillis() + i * 1000L, null, null);
        for (String header : List.of("reason", "topic", "partition", "offset", "time", "size")) {
          record.headers().add(header, Integer.toString(i).getBytes(StandardCharsets.UTF_8));
        }
        kafka.await(producer.send(record));
      }
    }

    try (var rejects = new Rejects(kafka)) {
      assertThat(rejects.latest(3)).extracting(Reject::reason).containsExactly("4", "3", "2");
      assertThat(rejects.forEach(reject -> {})).isEqualTo(5);
    }
  }

  private void awaitSetting(String topic, String name, String value) {
    var resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
    try (Admin admin = kafka.admin()) {
      await()
          .untilAsserted(
              () -> {
                var configs = kafka.await(admin.describeConfigs(List.of(resource)).all());
                assertThat(configs.get(resource).get(name).value()).isEqualTo(value);
              });
    }
  }
}
