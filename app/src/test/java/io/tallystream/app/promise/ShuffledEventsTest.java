package io.tallystream.app.promise;

import static io.tallystream.testkit.AwkwardEvents.ZONE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.RawProducer;
import io.tallystream.testkit.Seed;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The promise itself: the answers are a function of the set of events. */
class ShuffledEventsTest {
  @Test
  void anyOrderSpellingAndCopiesGiveTheModelsAnswersAcrossARestart() {
    List<Event> events = AwkwardEvents.generate(Seed.VALUE, 3_000);
    int third = events.size() / 3;
    try (var pipeline = Pipeline.start(ZONE);
        var producer =
            new RawProducer(pipeline.setting("kafka"), pipeline.namespace(), ZONE, Seed.VALUE)) {
      // These reach the stores, so that later events have something there to take back.
      producer.send(events.subList(0, third));
      check(pipeline, producer);

      for (int at = third; at < events.size(); at += 100) {
        producer.send(events.subList(at, Math.min(at + 100, events.size())));
        producer.flush();
        if (at == third + 1_000) {
          pipeline.restart();
        }
      }
      check(pipeline, producer);
    }
  }

  private static void check(Pipeline pipeline, RawProducer producer) {
    producer.flush();
    pipeline.awaitShown();
    var checker = new Checker(producer.model(), Seed.VALUE);
    checker.checkMysql(pipeline.setting("mysql"));
    checker.checkRedis(pipeline.api());
    assertThat(pipeline.api().read("/v1/status").path("rejected").asInt())
        .isEqualTo(producer.badRecords());
  }
}
