package io.tallystream.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.EventType;
import java.time.Duration;
import java.time.ZoneOffset;
import java.util.Set;
import org.junit.jupiter.api.Test;

class QueueFeedTest extends RigTest {
  @Override
  QueueFeed[] feeds() {
    return new QueueFeed[] {
      new QueueFeed("push", Set.of(EventType.LIKE, EventType.MESSAGE), Duration.ofHours(1))
    };
  }

  @Test
  void onlyNewYoungEventsOfTheListedTypesMakeJobs() {
    Event like = Event.like("a", "p").at(Rig.NOW.minusSeconds(60));
    Event message = Event.message("a", "c", "hello").withId("m").at(Rig.NOW);
    rig.send(like, like, like.at(Rig.NOW), message, message);
    rig.send(Event.like("old", "p").at(Rig.NOW.minusSeconds(3_601)), Event.favorite("a", "p"));
    rig.send(Event.retract("c", "gone"), message.withId("gone"));

    assertThat(rig.drain("tally.jobs.push"))
        .map(job -> EventJson.read(job.value(), null, ZoneOffset.UTC))
        .containsExactly(like, message);
  }
}
