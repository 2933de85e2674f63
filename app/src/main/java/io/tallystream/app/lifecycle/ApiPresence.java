package io.tallystream.app.lifecycle;

import io.tallystream.projection.GroupMember;
import io.tallystream.topics.Kafka;
import java.util.List;
import org.apache.kafka.clients.consumer.ConsumerRecords;

/** Puts a node that only serves HTTP into a consumer group, where {@code tally drop} can see it. */
public final class ApiPresence implements GroupMember.Share {
  static final String GROUP = "api";

  private ApiPresence() {}

  /** It reads nothing. If Kafka turns it away, the node goes on unseen. */
  public static GroupMember announce(Kafka kafka) {
    return GroupMember.start(
        kafka,
        GROUP,
        List.of(kafka.layoutTopic()),
        (partition, consumer) -> {
          consumer.pause(List.of(partition));
          consumer.seek(partition, 0);
          return new ApiPresence();
        });
  }

  @Override
  public void step(ConsumerRecords<byte[], byte[]> polled) {}

  @Override
  public boolean isBusy() {
    return false;
  }

  @Override
  public void losePlace() {}

  @Override
  public void release() {}
}
