package io.tallystream.processors;

import static io.tallystream.processors.Rig.second;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * The cost of an event is its records, so they are counted. The test driver commits after every
 * event, which is the worst case: within one commit, facts about the same thing merge.
 */
class RecordCountTest extends RigTest {
  @Test
  void eachEventMakesOneRoutedRecordAndTheseFacts() {
    // These also begin the hours, and have the zone's offsets kept.
    for (Instant time : List.of(second(1), second(86_400), Rig.NOW)) {
      factsOf(Event.login("first").at(time));
    }
    Event view = Event.view("a", "p").withId("t").at(second(1));
    assertThat(factsOf(view.withId("first"))).as("the day's first view").isEqualTo(3);
    assertThat(factsOf(view)).as("another view").isEqualTo(3);
    assertThat(factsOf(view)).as("a copy").isZero();
    assertThat(factsOf(Event.view(null, "p")))
        .as("an anonymous view without id, in a new day and a kept hour")
        .isEqualTo(3);
    assertThat(factsOf(Event.like("a", "p").at(second(1)))).as("a like").isEqualTo(4);
    assertThat(factsOf(Event.unlike("a", "p").at(second(2)))).as("an unlike").isEqualTo(4);
    assertThat(factsOf(Event.login("a").at(second(1)))).as("a first login").isEqualTo(6);
    assertThat(factsOf(Event.login("a").at(second(2)))).as("a login the same day").isEqualTo(1);
    assertThat(factsOf(Event.login("a").at(second(86_400)))).as("one the next day").isEqualTo(2);
    assertThat(factsOf(Event.message("a", "c", "hello"))).as("a message").isEqualTo(3);
    assertThat(factsOf(Event.read("b", "c"))).as("a read").isEqualTo(1);
  }

  @Test
  void tagsCostNoFacts() {
    factsOf(Event.describe("p", "owner", List.of("a", "b", "c", "d", "e", "f", "g", "h")));
    factsOf(Event.view(null, "p"));

    assertThat(factsOf(Event.view(null, "p")))
        .as("three spans of the item, and two of its owner")
        .isEqualTo(5);
  }

  private int factsOf(Event event) {
    int before = rig.factRecords();
    rig.send(event);
    assertThat(rig.drain(Rig.KAFKA.routedTopic())).hasSize(1);
    return rig.factRecords() - before;
  }
}
