package io.tallystream.app.promise;

import static io.tallystream.testkit.AwkwardEvents.ZONE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import io.tallystream.core.Input;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.RawRecords;
import io.tallystream.testkit.RawRecords.Raw;
import io.tallystream.testkit.Seed;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A client that is not Java's: librdkafka batches, partitions and stamps records its own way. */
class KcatTest {
  private static final int BAD_RECORDS = 30;

  @Test
  @Timeout(300)
  void linesWithoutKeysGiveTheModelsAnswersAndBadOnesAreRejected() throws Exception {
    assumeTrue(
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(folder -> Files.isExecutable(Path.of(folder, "kcat"))),
        "kcat is not on PATH");
    List<Event> events = AwkwardEvents.generate(Seed.VALUE, 500);
    var spelling = new RawRecords(Seed.VALUE, ZONE);
    var records = new ArrayList<>(events.stream().map(spelling::spell).toList());
    Stream.generate(spelling::bad).limit(BAD_RECORDS).forEach(records::add);
    Collections.shuffle(records, new Random(Seed.VALUE));

    try (var pipeline = Pipeline.start(ZONE)) {
      for (Input topic : Input.values()) {
        pipe(records.stream().filter(raw -> raw.topic() == topic).toList(), topic, pipeline);
      }
      pipeline.awaitShown();

      var checker = new Checker(new Model(events, ZONE), Seed.VALUE);
      checker.checkMysql(pipeline.setting("mysql"));
      checker.checkRedis(pipeline.api());
      assertThat(pipeline.api().read("/v1/status").path("rejected").asInt()).isEqualTo(BAD_RECORDS);
    }
  }

  private static void pipe(List<Raw> records, Input input, Pipeline pipeline) throws Exception {
    String topic = pipeline.namespace().topic(input);
    Process kcat =
        new ProcessBuilder("kcat", "-P", "-b", pipeline.setting("kafka"), "-t", topic).start();
    try {
      try (var lines = kcat.getOutputStream()) {
        for (Raw raw : records) {
          lines.write(raw.value());
          lines.write('\n');
        }
      }
      assertThat(kcat.waitFor()).as(() -> kcat.errorReader().lines().toList().toString()).isZero();
    } finally {
      kcat.destroyForcibly();
    }
  }
}
