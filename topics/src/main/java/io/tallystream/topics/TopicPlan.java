package io.tallystream.topics;

import static io.tallystream.topics.Need.Bound.AT_LEAST;
import static io.tallystream.topics.Need.Bound.AT_MOST;
import static io.tallystream.topics.Need.Bound.EXACTLY;
import static io.tallystream.topics.Need.Rank.REQUIRED;
import static io.tallystream.topics.Need.Rank.REQUIRED_AS_FOUND;
import static io.tallystream.topics.Need.Rank.SPARE;
import static io.tallystream.topics.Need.Rank.VITAL;
import static io.tallystream.topics.Need.Rank.VITAL_AS_FOUND;
import static org.apache.kafka.common.config.TopicConfig.CLEANUP_POLICY_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.DELETE_RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MAX_MESSAGE_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.MIN_COMPACTION_LAG_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.RETENTION_MS_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_BYTES_CONFIG;
import static org.apache.kafka.common.config.TopicConfig.SEGMENT_MS_CONFIG;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.NewTopic;

/**
 * The topics that a namespace needs, with their settings and what each is for.
 *
 * @param replication if empty, the brokers' default, but at least three where there are three
 * @param queues the queues that events feed
 */
public record TopicPlan(Kafka kafka, Optional<Short> replication, Collection<String> queues) {
  /** The largest record of the rejects topic: twice what a broker accepts by default. */
  public static final int MAX_REJECT_BYTES = 2 << 20;

  /**
   * At each commit, every input partition sends each shard a batch of its own. This many can route
   * over a million events a second.
   */
  private static final int MOST_INPUT_PARTITIONS = 16;

  private static final String FOR_GOOD = "-1";
  private static final String LATE_ERASE = "erased data leaves Kafka later";
  private static final String LOST_EVENTS = "events that wait for the processors may be deleted";

  /** Retention goes by a record's stamp, so the broker must set it: a backfill's is years old. */
  private static final Need STAMPED =
      new Need(
          MESSAGE_TIMESTAMP_TYPE_CONFIG,
          "LogAppendTime",
          EXACTLY,
          REQUIRED,
          "it could lose records");

  private static final Need DAILY_SEGMENTS =
      new Need(SEGMENT_MS_CONFIG, days(1), AT_MOST, SPARE, LATE_ERASE);

  /** With the default replication and no queues. */
  public static TopicPlan of(Kafka kafka) {
    return new TopicPlan(kafka, Optional.empty(), List.of());
  }

  /** Every topic, the layout's first. */
  public List<NewTopic> topics(int shards) {
    return Stream.concat(Stream.of(layoutTopic()), dataTopics(shards).stream())
        .map(topic -> topic.whole(replication))
        .toList();
  }

  PlannedTopic layoutTopic() {
    return new PlannedTopic(
        kafka.layoutTopic(),
        1,
        List.of(
            new Need(
                RETENTION_MS_CONFIG,
                FOR_GOOD,
                AT_LEAST,
                VITAL,
                "the layout expires, and then no node can start"),
            new Need(
                CLEANUP_POLICY_CONFIG,
                "delete",
                EXACTLY,
                VITAL_AS_FOUND,
                "`tally upgrade` may be refused")));
  }

  /** Every topic but the layout's. */
  List<PlannedTopic> dataTopics(int shards) {
    List<PlannedTopic> topics = new ArrayList<>();
    for (String input : kafka.inputTopics()) {
      topics.add(
          topic(
              input,
              Math.min(shards, MOST_INPUT_PARTITIONS),
              "delete",
              kept(7, "events that wait for the processors are deleted sooner")));
    }
    topics.add(
        topic(
            kafka.namespace().rejectsTopic(),
            1,
            "delete",
            kept(21, "rejects are deleted sooner"),
            new Need(
                MAX_MESSAGE_BYTES_CONFIG,
                "" + MAX_REJECT_BYTES,
                AT_LEAST,
                SPARE,
                "a bad record of nearly the largest size stops the processors")));
    // Kafka Streams deletes routed events itself, once it has processed them.
    topics.add(
        topic(
            kafka.routedTopic(),
            shards,
            "delete",
            new Need(RETENTION_MS_CONFIG, FOR_GOOD, AT_LEAST, VITAL, LOST_EVENTS),
            new Need(RETENTION_BYTES_CONFIG, FOR_GOOD, AT_LEAST, SPARE, LOST_EVENTS),
            segments(50)));
    topics.add(
        topic(
            kafka.factsTopic(),
            shards,
            "compact",
            segments(128),
            new Need(
                MIN_COMPACTION_LAG_MS_CONFIG,
                "" + Duration.ofMinutes(10).toMillis(),
                AT_LEAST,
                SPARE,
                "`tally verify` may see differences that are not there while events flow"),
            new Need(MAX_COMPACTION_LAG_MS_CONFIG, days(7), AT_MOST, SPARE, LATE_ERASE),
            new Need(
                DELETE_RETENTION_MS_CONFIG,
                days(14),
                AT_LEAST,
                SPARE,
                "a store that has been away is rebuilt sooner")));
    for (String queue : queues) {
      topics.add(
          topic(
              kafka.jobsTopic(queue),
              1,
              "delete",
              kept(7, "jobs that wait in Kafka are deleted sooner")));
    }
    return topics;
  }

  private static PlannedTopic topic(String name, int partitions, String cleanup, Need... own) {
    var policy =
        new Need(
            CLEANUP_POLICY_CONFIG, cleanup, EXACTLY, REQUIRED_AS_FOUND, "it could lose records");
    return new PlannedTopic(
        name,
        partitions,
        Stream.concat(Stream.of(policy, STAMPED, DAILY_SEGMENTS), Stream.of(own)).toList());
  }

  private static Need kept(int days, String loss) {
    return new Need(RETENTION_MS_CONFIG, days(days), AT_LEAST, SPARE, loss);
  }

  private static Need segments(int mebibytes) {
    return new Need(
        SEGMENT_BYTES_CONFIG, "" + (mebibytes << 20), AT_MOST, SPARE, "Kafka needs more disk");
  }

  private static String days(int days) {
    return Long.toString(Duration.ofDays(days).toMillis());
  }
}
