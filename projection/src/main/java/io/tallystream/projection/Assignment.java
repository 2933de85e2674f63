package io.tallystream.projection;

import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A shard that the consumer group has given to this process. This is the one place that decides
 * what is retried: after any trouble with the store, it drops what it has read, waits, claims the
 * shard again and starts from the stored checkpoint. The partition is paused meanwhile, unless the
 * store is full: then a {@link Lookahead} reads on.
 */
final class Assignment implements GroupMember.Share {
  private static final Logger LOG = LoggerFactory.getLogger(Projection.class);
  private static final Duration FIRST_DELAY = Duration.ofMillis(100);
  private static final Duration LONGEST_DELAY = Duration.ofSeconds(2);

  private final TopicPartition partition;
  private final int shard;
  private final Target target;
  private final FactsTopic topic;
  private final Consumer<byte[], byte[]> consumer;
  private @Nullable Follower follower;
  private @Nullable Lookahead lookahead;
  private boolean reading;
  private boolean lostPlace;
  private int failures;
  private long retryAt = System.nanoTime();

  Assignment(
      TopicPartition partition,
      Target target,
      FactsTopic topic,
      Consumer<byte[], byte[]> consumer) {
    this.partition = partition;
    this.shard = partition.partition();
    this.target = target;
    this.topic = topic;
    this.consumer = consumer;
    detach(Duration.ZERO);
  }

  @Override
  public void step(ConsumerRecords<byte[], byte[]> polled) {
    try {
      OffsetAndMetadata next = polled.nextOffsets().get(partition);
      if (follower == null && lookahead != null && reading && next != null) {
        lookahead.accept(polled.records(partition), next);
      }
      if (follower == null && System.nanoTime() - retryAt >= 0) {
        attach();
      }
      if (follower != null) {
        topic.sample();
        follow(follower, polled);
      }
    } catch (Follower.Refused e) {
      target.meters().refusals().increment();
      LOG.info("{} shard {} refused a write; reading its checkpoint", target.store().name(), shard);
      detach(FIRST_DELAY);
    } catch (RuntimeException e) {
      target.meters().failures().increment();
      if (failures++ == 0) {
        LOG.warn("{} shard {} is waiting: {}", target.store().name(), shard, e.getMessage());
        LOG.debug("The failure in full", e);
      }
      Duration delay = FIRST_DELAY.multipliedBy(1L << Math.min(failures, 10));
      Follower failed = follower;
      detach(delay.compareTo(LONGEST_DELAY) < 0 ? delay : LONGEST_DELAY);
      if (e instanceof Store.Full && failed != null) {
        lookAhead(failed.checkpoint());
      }
    }
  }

  private void lookAhead(Checkpoint stuck) {
    if (lookahead == null || !lookahead.isFrom(stuck)) {
      lookahead = new Lookahead(shard, target, stuck);
    }
    readFrom(lookahead.position());
  }

  @Override
  public boolean isBusy() {
    return follower != null && follower.isWiping();
  }

  /** The checkpoint points at facts that Kafka no longer has, so the shard must be rebuilt. */
  @Override
  public void losePlace() {
    LOG.warn("{} shard {} is ahead of the facts; rebuilding it", target.store().name(), shard);
    lostPlace = true;
    detach(Duration.ZERO);
  }

  @Override
  public void release() {
    dropFollower();
    try {
      target.store().release(shard);
    } catch (RuntimeException e) {
      LOG.debug("The claim on shard {} is left to lapse", shard, e);
    }
  }

  private void attach() throws Follower.Refused {
    detach(FIRST_DELAY);
    if (!target.store().claim(shard)) {
      return;
    }
    if (lostPlace) {
      target.store().dropCheckpoint(shard);
      lostPlace = false;
    }
    follower = Follower.attach(shard, target);
  }

  private void follow(Follower current, ConsumerRecords<byte[], byte[]> polled)
      throws Follower.Refused {
    if (current.isWiping()) {
      current.wipe();
      if (!current.isWiping()) {
        readFrom(current.position());
      }
    } else if (!reading) {
      readFrom(current.position());
    } else {
      OffsetAndMetadata next = polled.nextOffsets().get(partition);
      if (next != null) {
        current.accept(polled.records(partition), next);
      }
      String before = current.checkpoint().stamp();
      if (current.writeIfDue()) {
        readFrom(current.position());
      }
      if (failures > 0 && !before.equals(current.checkpoint().stamp())) {
        LOG.info("{} shard {} is going on", target.store().name(), shard);
        failures = 0;
      }
    }
  }

  private void readFrom(OffsetAndMetadata position) {
    if (position.offset() == 0) {
      consumer.seekToBeginning(List.of(partition));
    } else {
      consumer.seek(partition, position);
    }
    consumer.resume(List.of(partition));
    reading = true;
  }

  private void dropFollower() {
    target.heap().release(shard);
    if (follower != null) {
      follower.close();
      follower = null;
    }
  }

  private void detach(Duration delay) {
    dropFollower();
    reading = false;
    retryAt = System.nanoTime() + delay.toNanos();
    consumer.pause(List.of(partition));
    consumer.seek(partition, 0); // Even a paused partition must have a position.
  }
}
