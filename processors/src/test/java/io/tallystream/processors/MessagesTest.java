package io.tallystream.processors;

import static io.tallystream.processors.Rig.second;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.Input;
import io.tallystream.core.facts.ChannelTotals;
import io.tallystream.core.facts.Marker;
import io.tallystream.core.facts.Message;
import io.tallystream.core.facts.Sent;
import org.junit.jupiter.api.Test;

class MessagesTest extends RigTest {
  private static final Event HELLO = Event.message("a", "c", "hello").withId("m").at(second(1));

  @Test
  void aCopyCountsOnceAndIsFiledUnderItsAuthor() {
    rig.send(HELLO, HELLO, HELLO.at(second(9)));

    assertThat(rig.get(new ChannelTotals("c"))).isEqualTo(1);
    assertThat(rig.get(new Message("c", "m")))
        .isEqualTo(new Message.Posted("a", "hello", second(1).toEpochMilli()));
    assertThat(rig.get(new Sent("a", "c", "m"))).isEqualTo(second(1).toEpochMilli());
  }

  @Test
  void aRetractionHoldsWhicheverArrivesFirst() {
    rig.send(HELLO, Event.retract("c", "m"), HELLO);
    rig.send(Event.retract("c", "n"), HELLO.withId("n"));

    assertThat(rig.keys()).containsExactlyInAnyOrder(new Message("c", "m"), new Message("c", "n"));
    assertThat(rig.get(new Message("c", "m"))).isEqualTo(new Message.Retracted());
  }

  @Test
  void aMarkerNeverMovesBack() {
    rig.send(Event.read("a", "c").at(second(5)), Event.read("a", "c").at(second(2)));

    assertThat(rig.get(new Marker("a", "c"))).isEqualTo(second(5).toEpochMilli());
  }

  @Test
  void aMessageWithoutAnIdIsNamedAfterItsPlace() {
    rig.send(Input.MESSAGES, "{\"channel\":\"c\"}");
    rig.send(Input.MESSAGES, "{\"channel\":\"c\"}");

    assertThat(rig.get(new ChannelTotals("c"))).isEqualTo(2);
    assertThat(rig.get(new Message("c", "~1717243200000-message-0-1")))
        .isEqualTo(new Message.Posted(null, null, Rig.NOW.toEpochMilli()));
  }
}
