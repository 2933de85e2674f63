package io.tallystream.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class LayoutTest {
  /** The values are those of Python's {@code zlib.crc32(id.encode()) % 8}. */
  @Test
  void aShardIsTheUnsignedCrcOfTheUtf8() {
    assertThat(Stream.of("post-1", "abç", "👍", "a").map(Layout.DEFAULT::shardOf))
        .containsExactly(5, 2, 0, 3);
  }

  @Test
  void noNamespaceCanStartAnother() {
    for (String name : List.of("a.b", "a:b", "a{1}", "a*", "")) {
      assertThatThrownBy(() -> new Namespace(name)).hasMessageContaining("letters, digits");
    }
  }
}
