package io.tallystream.processors;

import static org.apache.kafka.clients.consumer.CloseOptions.GroupMembershipOperation.LEAVE_GROUP;

import io.tallystream.core.Layout;
import io.tallystream.topics.Kafka;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.processor.internals.DefaultKafkaClientSupplier;

/**
 * Gives each stream thread a {@link ResigningProducer}, and a consumer that tells its {@link Pace}
 * how far behind it is.
 */
final class StreamClients extends DefaultKafkaClientSupplier {
  /** More events than this still waiting in Kafka are a backlog. */
  private static final long BACKLOG = 1_000;

  private final String routedTopic;
  private final int shards;

  @SuppressWarnings("ThreadLocalUsage") // Each of these has threads of its own.
  private final ThreadLocal<Consumer<?, ?>> consumers = new ThreadLocal<>();

  StreamClients(Kafka kafka, Layout layout) {
    routedTopic = kafka.routedTopic();
    shards = layout.shards();
  }

  @Override
  public Producer<byte[], byte[]> getProducer(Map<String, Object> settings) {
    return new ResigningProducer(settings, this::committed);
  }

  @Override
  public Consumer<byte[], byte[]> getConsumer(Map<String, Object> settings) {
    var bytes = new ByteArrayDeserializer();
    return new KafkaConsumer<>(settings, bytes, bytes) {
      private Pace.Load load = Pace.Load.KEEPING_UP;

      @Override
      public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
        consumers.set(this);
        ConsumerRecords<byte[], byte[]> records = super.poll(timeout);
        if (!records.isEmpty() || load != Pace.Load.KEEPING_UP) {
          load = loadOf(this);
        }
        Pace.ofThisThread().polled(records.count(), load);
        return records;
      }

      /** Left in its group, a thread that has been replaced would hold up all for a session. */
      @Override
      public void close(CloseOptions options) {
        super.close(options.withGroupMembershipOperation(LEAVE_GROUP));
      }
    };
  }

  /** The offsets that stand for the shards of the calling thread. */
  private Map<TopicPartition, OffsetAndMetadata> committed() {
    Consumer<?, ?> consumer = consumers.get();
    Set<TopicPartition> own = new HashSet<>(consumer.assignment());
    own.removeIf(partition -> !partition.topic().equals(routedTopic));
    if (own.isEmpty()) {
      throw new ProducerFencedException("gave up a transaction: its shards are gone");
    }
    var offsets = new HashMap<>(consumer.committed(own));
    own.forEach(partition -> offsets.putIfAbsent(partition, new OffsetAndMetadata(0)));
    return offsets;
  }

  private Pace.Load loadOf(Consumer<?, ?> consumer) {
    long toRoute = 0;
    long toDecide = 0;
    int own = 0;
    Set<TopicPartition> restoring = consumer.paused();
    for (TopicPartition partition : consumer.assignment()) {
      long lag = restoring.contains(partition) ? 0 : consumer.currentLag(partition).orElse(0);
      if (partition.topic().equals(routedTopic)) {
        own++;
        toDecide += lag * Router.EVENTS_PER_PARCEL;
      } else {
        toRoute += lag;
      }
    }
    if (toRoute + toDecide <= BACKLOG) {
      return Pace.Load.KEEPING_UP;
    }
    return own == shards || toDecide > BACKLOG ? Pace.Load.BEHIND : Pace.Load.AWAITED;
  }
}
