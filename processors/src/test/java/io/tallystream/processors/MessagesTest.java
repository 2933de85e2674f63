package io.tallystream.processors;

import static io.tallystream.facts.MessageFacts.CHANNEL_STATE;
import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.MessageFacts.MESSAGE;
import static io.tallystream.facts.MessageFacts.SENT;
import static io.tallystream.facts.ShardFacts.HORIZON;
import static io.tallystream.processors.Rig.second;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.Input;
import io.tallystream.facts.MessageFacts.MessageKey;
import io.tallystream.facts.MessageFacts.Post;
import io.tallystream.facts.MessageFacts.Reader;
import io.tallystream.facts.MessageFacts.Sent;
import org.junit.jupiter.api.Test;

class MessagesTest extends RigTest {
  private static final Event HELLO = Event.message("a", "c", "hello").withId("m").at(second(1));

  @Test
  void aCopyCountsOnceAndIsFiledUnderItsAuthor() {
    rig.send(HELLO, HELLO, HELLO.at(second(9)));

    assertThat(rig.get(CHANNEL_TOTALS, "c")).isEqualTo(1);
    assertThat(rig.get(MESSAGE, new MessageKey("c", "m")))
        .isEqualTo(new Post(true, second(1).toEpochMilli(), "a", "hello"));
    assertThat(rig.get(SENT, new Sent("a", "c", "m"))).isEqualTo(second(1).toEpochMilli());
  }

  @Test
  void aRetractionHoldsWhicheverArrivesFirst() {
    rig.send(HELLO, Event.retract("c", "m"), HELLO);
    rig.send(Event.retract("c", "n"), HELLO.withId("n"));

    assertThat(rig.tags()).containsExactlyInAnyOrder(MESSAGE.tag(), HORIZON.tag());
    assertThat(rig.get(MESSAGE, new MessageKey("c", "n")).standing()).isFalse();
    assertThat(rig.get(MESSAGE, new MessageKey("c", "m")))
        .isEqualTo(Post.retracted(second(1).toEpochMilli()));
  }

  @Test
  void aMarkerNeverMovesBack() {
    rig.send(Event.read("a", "c").at(second(5)), Event.read("a", "c").at(second(2)));

    assertThat(rig.get(CHANNEL_STATE, new Reader("a", "c")).marker())
        .isEqualTo(second(5).toEpochMilli());
  }

  @Test
  void aMessageWithoutAnIdIsNamedAfterItsPlace() {
    rig.send(Input.MESSAGES, "{\"channel\":\"c\"}");
    rig.send(Input.MESSAGES, "{\"channel\":\"c\"}");

    assertThat(rig.get(CHANNEL_TOTALS, "c")).isEqualTo(2);
    assertThat(rig.get(MESSAGE, new MessageKey("c", "~1717243200000-message-0-1")))
        .isEqualTo(new Post(true, Rig.NOW.toEpochMilli(), "", ""));
  }
}
