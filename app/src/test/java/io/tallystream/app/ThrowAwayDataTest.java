package io.tallystream.app;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ThrowAwayDataTest {
  @Test
  void theDataOfAnOrdinaryStartIsLeftAlone(@TempDir Path usual) throws IOException {
    Path file = Files.writeString(usual.resolve(Settings.DATA_FILE), "kafka=127.0.0.1:1\n");
    Settings own;
    try (var data =
        new ThrowAwayData(
            Settings.of(Map.of("data", usual.toString(), "state-dir", usual.toString())))) {
      own = data.settings();
      assertThat(own.get(Setting.STATE_DIR)).startsWithRaw(own.get(Setting.DATA));
      assertThat(data.advertise()).isFalse();
    }
    assertThat(own.get(Setting.DATA)).doesNotExist();
    assertThat(file).hasContent("kafka=127.0.0.1:1");
  }
}
