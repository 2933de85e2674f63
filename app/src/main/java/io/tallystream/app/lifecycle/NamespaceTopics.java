package io.tallystream.app.lifecycle;

import io.tallystream.core.TallyException;
import io.tallystream.redis.queues.Feeder;
import io.tallystream.topics.Kafka;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;

/** A namespace's topics and groups. One that only starts with its name may be somebody else's. */
final class NamespaceTopics implements AutoCloseable {
  private final Kafka kafka;
  private final Admin admin;

  NamespaceTopics(Kafka kafka) {
    this.kafka = kafka;
    admin = kafka.admin();
  }

  /** Throws if any process is in one of the groups. */
  void requireUnused() {
    List<String> members =
        kafka.await(admin.describeConsumerGroups(groups()).all()).values().stream()
            .flatMap(
                group ->
                    group.members().stream()
                        .map(
                            member ->
                                "group "
                                    + group.groupId()
                                    + " at "
                                    + member.host().replaceFirst("^/", "")))
            .distinct()
            .sorted()
            .toList();
    if (!members.isEmpty()) {
      throw new TallyException(
          "namespace %s still has nodes that run: %s. Stop them first; one that was killed is listed for 10 seconds more"
              .formatted(kafka.namespace(), String.join(", ", members)));
    }
  }

  int deleteGroups() {
    List<String> groups = groups();
    kafka.await(admin.deleteConsumerGroups(groups).all());
    return groups.size();
  }

  int deleteTopics() {
    Set<String> own = Set.of(kafka.layoutTopic(), kafka.routedTopic(), kafka.factsTopic());
    List<String> topics = topics(name -> own.contains(name) || holdsRecords(name));
    kafka.await(admin.deleteTopics(topics).all());
    return topics.size();
  }

  /**
   * Empties the topics of events, rejects and jobs, and gives how many records the inputs have had.
   */
  long deleteRecords() {
    Map<TopicPartition, RecordsToDelete> all = new HashMap<>();
    for (var topic :
        kafka.await(admin.describeTopics(topics(this::holdsRecords)).allTopicNames()).values()) {
      topic
          .partitions()
          .forEach(
              each ->
                  all.put(
                      new TopicPartition(topic.name(), each.partition()),
                      RecordsToDelete.beforeOffset(-1)));
    }
    long received = 0;
    for (var deleted : admin.deleteRecords(all).lowWatermarks().entrySet()) {
      long start = kafka.await(deleted.getValue()).lowWatermark();
      received += kafka.inputTopics().contains(deleted.getKey().topic()) ? start : 0;
    }
    return received;
  }

  /** Forgets which jobs are settled. No feeder may be running. */
  void deleteFeederGroup() {
    List<String> group = groups().stream().filter(Feeder.group(kafka)::equals).toList();
    kafka.await(admin.deleteConsumerGroups(group).all());
  }

  private boolean holdsRecords(String topic) {
    return kafka.inputTopics().contains(topic)
        || topic.equals(kafka.namespace().rejectsTopic())
        || topic.startsWith(kafka.jobsTopic(""));
  }

  private List<String> topics(Predicate<String> wanted) {
    return kafka.await(admin.listTopics().names()).stream().filter(wanted).toList();
  }

  private List<String> groups() {
    String ours =
        kafka.namespace()
            + "\\.(processors|redis|mysql|queues|"
            + ApiPresence.GROUP
            + "|follow\\..+)";
    return kafka.await(admin.listGroups().all()).stream()
        .map(GroupListing::groupId)
        .filter(id -> id.matches(ours))
        .toList();
  }

  @Override
  public void close() {
    admin.close(Duration.ZERO);
  }
}
