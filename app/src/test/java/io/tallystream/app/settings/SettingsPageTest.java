package io.tallystream.app.settings;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Holds docs/settings.md to the code. */
class SettingsPageTest {
  private final String page =
      Files.readString(Path.of(System.getProperty("tally.checkout"), "docs", "settings.md"));

  SettingsPageTest() throws IOException {}

  @Test
  void theReferenceHasEverySettingAndNoOther() {
    String reference = page.substring(page.indexOf("## Reference"), page.indexOf("A time has"));

    assertThat(reference.lines().filter(line -> line.startsWith("| `")))
        .containsExactlyInAnyOrderElementsOf(
            Setting.all().stream().map(SettingsPageTest::row).toList());
  }

  @Test
  void everyReservedKafkaSettingIsListed() {
    assertThat(KafkaClientSettings.RESERVED).allMatch(name -> page.contains("`" + name + "`"));
  }

  @Test
  void theExamplesLoad(@TempDir Path folder) throws IOException {
    var examples = Pattern.compile("(?s)```properties\n(.*?)```").matcher(page);
    Files.write(
        folder.resolve(Settings.DATA_FILE), examples.results().map(each -> each.group(1)).toList());

    Settings settings = Settings.load(List.of(), Map.of("TALLY_DATA", folder.toString()));

    assertThat(settings.kafkaClient().get("sasl.jaas.config")).endsWith("password=\"SECRET\";");
    assertThat(settings.topicPlan().replication()).contains((short) 3);
    assertThat(settings.queueFeeds())
        .hasSize(1)
        .isEqualTo(
            Settings.load(
                    List.of(),
                    Map.of(
                        "TALLY_QUEUE_PUSH_TYPES",
                        "like,message",
                        "TALLY_QUEUE_PUSH_MAX_AGE",
                        "600s",
                        "TALLY_QUEUE_PUSH_QUIET",
                        "60m"))
                .queueFeeds());
  }

  private static String row(Setting<?> setting) {
    String fallback = setting.fallback.isEmpty() ? "" : "`" + setting.fallback + "` ";
    return "| `" + setting.name + "` | " + fallback + "| " + setting.description + " |";
  }
}
