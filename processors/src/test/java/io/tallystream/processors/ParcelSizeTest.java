package io.tallystream.processors;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Input;
import io.tallystream.core.Layout;
import io.tallystream.topics.StoredFormat;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.junit.jupiter.api.Test;

/** No commit can come within a poll, so what its 500 parcels hold must fit in a transaction. */
class ParcelSizeTest {
  @Test
  void aParcelHoldsFewEventsAndFewerThatMaySweep() {
    assertThat(parcelsFor320(Event.like("a", "p"))).isEqualTo(10);
    assertThat(parcelsFor320(Event.describe("p", "owner", List.of()))).isEqualTo(160);
    assertThat(parcelsFor320(Event.hide("p"))).isEqualTo(160);
    assertThat(parcelsFor320(Event.ban("a"))).isEqualTo(160 * Layout.DEFAULT.shards());
  }

  private static int parcelsFor320(Event event) {
    var pace = new Pace(() -> 0);
    var router =
        new Router(
            new Intake(Layout.DEFAULT, StoredFormat.fixed(StoredFormat.LATEST), "origin"),
            Map.of("input", Input.LIKES),
            () -> pace,
            new EventMeters(new SimpleMeterRegistry()));
    var task = new SimulatedTask<>(router, Clock.systemUTC(), () -> {});
    task.revive(null);
    for (int i = 0; i < 320; i++) {
      task.process(
          null, EventJson.write(event), new RecordHeaders(), Rig.NOW.toEpochMilli(), "input", i);
    }
    task.prepareCommit();
    return task.forwarded.size();
  }
}
