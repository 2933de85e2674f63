package io.tallystream.processors;

import static io.tallystream.processors.Rig.second;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.facts.Counts;
import io.tallystream.core.facts.ItemTotals;
import io.tallystream.core.facts.Visits;
import java.util.Arrays;
import org.junit.jupiter.api.Test;

class ViewsTest extends RigTest {
  private static final ItemTotals TOTALS = new ItemTotals("p");

  @Test
  void aTokenIsPerUserAndItem() {
    for (String user : Arrays.asList("a", "a", "b", null, null)) {
      rig.send(Event.view(user, "p").withId("t").at(second(1)));
    }

    assertThat(rig.get(TOTALS)).isEqualTo(new Counts(0, 0, 3, 2));
  }

  @Test
  void aViewWithoutAnIdIsItsOwnEvent() {
    Event byUser = Event.view("a", "p").at(second(1));
    Event anonymous = Event.view(null, "p").at(second(1));
    rig.send(byUser, byUser, anonymous, anonymous);

    assertThat(rig.get(TOTALS)).isEqualTo(new Counts(0, 0, 4, 1));
  }

  @Test
  void ofTwoCopiesThatDifferTheFirstStands() {
    Event view = Event.view("a", "p").withId("t");
    rig.send(view.at(second(1)), view.at(second(90_000)));

    assertThat(rig.get(new Visits("a", "p")).last()).isEqualTo(second(1).toEpochMilli());
    assertThat(rig.get(TOTALS).views()).isEqualTo(1);
  }

  @Test
  void copiesAreKnownBeyondAHandfulOfViews() {
    for (int i = 0; i < 40; i++) {
      rig.send(Event.view("a", "p").withId("t" + i % 20).at(second(i % 20)));
    }

    assertThat(rig.get(TOTALS)).isEqualTo(new Counts(0, 0, 20, 1));
    assertThat(rig.get(new Visits("a", "p")).views()).hasSizeLessThan(10);
  }
}
