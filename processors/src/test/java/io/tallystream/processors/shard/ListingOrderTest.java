package io.tallystream.processors.shard;

import static io.tallystream.processors.shard.ShardRig.NOW;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** A score and its listings share cells, so the order in which a transaction writes them counts. */
class ListingOrderTest {
  private final ShardRig rig = new ShardRig(2);

  @Test
  void anItemLeavesItsTagsWheneverTheHeapRunsFull() {
    for (int heap = 1_000; heap < 30_000; heap += 100) {
      var small = new ShardRig();
      small.restartWithHeap(heap);
      small.send(Event.describe("p", "owner", List.of("a", "b")).at(NOW));

      small.send(Event.like("ann", "p").at(NOW), Event.unlike("ann", "p").at(NOW.plusMillis(1)));

      for (String board : List.of("all:a", "all:b", "2024-06-01:a", "2024-06-01:b")) {
        assertThat(small.cell("tag:top:likes:" + board, "p")).as("with %d bytes", heap).isNull();
      }
    }
  }

  @Test
  void aHiddenDayShowsTheLikesOnBothSidesOfAnUpgrade() {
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
