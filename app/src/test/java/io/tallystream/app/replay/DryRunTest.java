package io.tallystream.app.replay;

import static io.tallystream.app.replay.Run.replay;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DryRunTest {
  private static final String LOGIN = "type,user,time\nlogin,ada,2024-05-01 10:00:00\n";

  @TempDir Path folder;

  @Test
  void printsEventsInTheGivenZone() throws IOException {
    Path log = write("log", LOGIN);
    assertThat(replay(log, "--dry-run", "--zone", "Asia/Tokyo").out())
        .isEqualTo("{\"type\":\"login\",\"user\":\"ada\",\"time\":\"2024-05-01T01:00:00.000Z\"}\n");
    assertThat(replay(log, "--dry-run", "--zone", "Asia/Tokyo", "--log-zone", "-02:00").out())
        .contains("T12:00:00");
  }

  @Test
  void rejectedRowsAreReportedCountedAndKeptForAnotherReplay() throws IOException {
    Path log = write("log", LOGIN + "poke,bo,2024-05-01\nlogin,\"c,\ny\",soon\nx\n");
    Path rejects = folder.resolve("rejects");

    Run run = replay(log, "--dry-run", "--map", "*=skip", "--rejects", rejects);

    assertThat(run.status()).isEqualTo(3);
    assertThat(run.err())
        .contains(log + ":4: rejected: time \"soon\"", log + ":6: rejected: ")
        .containsPattern("login +1 +0 +1")
        .containsPattern("\"poke\" +0 +1 +0")
        .containsPattern("total +1 +1 +2");
    assertThat(rejects).hasContent("type,user,time\nlogin,\"c,\ny\",soon\nx\n");

    write("rejects", Files.readString(rejects).replace("soon\nx", "2024-05-02"));
    assertThat(replay(rejects, "--dry-run").out()).contains("\"user\":\"c,\\ny\"");
  }

  @Test
  void theRejectsFileIsNeverALogThatIsRead() throws IOException {
    Path log = write("logs/a", LOGIN);
    Path link = Files.createLink(folder.resolve("link"), log);

    assertThat(replay(log, "--dry-run", "--rejects", link).status()).isEqualTo(2);
    assertThat(replay(folder, "--dry-run", "--rejects", folder.resolve("logs/new")).err())
        .contains("is among the logs");
    assertThat(log).hasContent(LOGIN);
  }

  @Test
  void aFolderIsItsVisibleFilesInOrder() throws IOException {
    write("b/2.jsonl", "{\"type\":\"login\",\"user\":\"bo\",\"time\":1714557600}");
    write("a.csv", LOGIN);
    write(".git/config", "[core]");

    Run run = replay(folder, "--dry-run");

    assertThat(run.status()).isZero();
    assertThat(run.out()).hasLineCount(2).containsSubsequence("ada", "bo");
  }

  @Test
  void aMissingFileIsFoundBeforeAnyIsRead() throws IOException {
    Run run = replay(write("log", LOGIN), folder.resolve("gone"), "--dry-run");
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains("gone: no such file");
  }

  @ParameterizedTest
  @CsvSource({
    "--field, user=who, 'columns found: \"type\", \"user\", \"time\"'",
    "--field, user, must look like",
    "--type, lke, is not one of",
    "--encoding, klingon, is unknown",
    "--separator, abc, one or two characters",
    "--log-zone, Mars, must be a zone",
    "--rate, 0, at least 1"
  })
  void aWrongFlagIsAWrongCall(String flag, String value, String message) throws IOException {
    Run run = replay(write("log", LOGIN), "--dry-run", flag, value);
    assertThat(run.status()).isEqualTo(2);
    assertThat(run.out()).isEmpty();
    assertThat(run.err()).contains(message);
  }

  private Path write(String name, String text) throws IOException {
    Path file = folder.resolve(name);
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }
}
