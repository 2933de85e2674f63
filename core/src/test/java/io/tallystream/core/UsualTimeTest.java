package io.tallystream.core;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class UsualTimeTest {
  @Test
  void whatTheShortcutReadsTheGeneralParserReadsAlike() {
    var zone = ZoneId.of("America/New_York");
    var random = new Random(3);
    List<String> starts =
        List.of("2024-03-10T02:30:00", "2024-11-03 01:30:59", "2024-02-29T23:59:00");
    List<String> fractions = List.of("", ".", ".5", ".123", ".123456789", ".1234567891");
    List<String> offsets = List.of("", "Z", "+02", "-0330", "+05:45", "-00:00");
    String slips = "0123456789-+:.TZ ";
    int read = 0;
    for (int i = 0; i < 20_000; i++) {
      var text = new StringBuilder();
      for (List<String> parts : List.of(starts, fractions, offsets)) {
        text.append(parts.get(random.nextInt(parts.size())));
      }
      if (random.nextBoolean()) {
        text.setCharAt(random.nextInt(text.length()), slips.charAt(random.nextInt(slips.length())));
      }
      Instant time = UsualTime.parse(text.toString(), zone);
      if (time != null) {
        read++;
        assertThat(time).as("%s", text).isEqualTo(Times.parseAny(text.toString(), zone));
      }
    }
    assertThat(read).isGreaterThan(10_000);
  }
}
