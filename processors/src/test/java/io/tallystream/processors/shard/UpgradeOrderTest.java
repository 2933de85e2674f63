package io.tallystream.processors.shard;

import static io.tallystream.processors.shard.ShardRig.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** One transaction can hold events from before a shard's upgrade and from after it. */
class UpgradeOrderTest {
  private final ShardRig rig = new ShardRig(2);

  @Test
  void aHiddenDayShowsTheLikesOfBothSides() {
    rig.send(Event.hide("p").at(NOW));

    likeOnBothSidesOfTheUpgrade();

    assertThat(rig.cell("hidden:top:likes:2024-06-01", "p")).isEqualTo("2");
  }

  @Test
  void soDoTheTopsOfATag() {
    rig.send(Event.describe("p", "owner", List.of("news")).at(NOW));

    likeOnBothSidesOfTheUpgrade();

    assertThat(rig.cell("tag:top:likes:2024-06-01:news", "p")).isEqualTo("2");
    assertThat(rig.cell("tag:top:likes:all:news", "p")).isEqualTo("2");
  }

  private void likeOnBothSidesOfTheUpgrade() {
    // More than the upgrade fills in with its first step.
    rig.send(IntStream.range(0, 300).mapToObj(i -> Event.like("u", "item" + i).at(NOW)));
    rig.sendUncommitted(
        Event.like("ann", "p").at(NOW),
        Event.ban("spammer").at(NOW),
        Event.like("bob", "p").at(NOW));
    rig.finishSweeps();
    rig.send();
  }
}
