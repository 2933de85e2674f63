package io.tallystream.projection;

import io.tallystream.core.TallyException;
import java.time.Clock;

/** What all the followers of one projection share. */
record Target(
    Store store, FactsTopic topic, Batching batching, String holder, Clock clock, Meters meters) {

  /** A wrong address for Kafka must not cost a store its data, so this takes an operator's word. */
  void checkOrigin(Checkpoint checkpoint) {
    if (!checkpoint.topicId().equals(topic.id())) {
      throw new TallyException(
          ("%1$s was filled from another Kafka cluster or namespace, or the facts topic was made"
                  + " anew; check the settings, or discard its data with `tally rebuild %1$s`")
              .formatted(store.name()));
    }
  }
}
