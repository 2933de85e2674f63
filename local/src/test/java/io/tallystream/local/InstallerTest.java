package io.tallystream.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The package managers here are scripts that note their calls and leave an empty program. */
class InstallerTest {
  private static final String CONDA =
      "mkdir -p \"$4/bin\" && touch \"$4/bin/redis-server\" && chmod +x \"$4/bin/redis-server\"";

  @TempDir Path temp;
  private Path bin;
  private Path cache;

  @BeforeEach
  void folders() throws IOException {
    bin = Files.createDirectory(temp.resolve("my bin"));
    cache = temp.resolve("my cache");
  }

  @Test
  void aProgramOnThePathIsTakenAsItIs() throws IOException {
    script("micromamba", CONDA);
    Path valkey = script("valkey-server", "");

    assertThat(installer("ada").provide(Program.REDIS)).isEqualTo(valkey);
    assertThat(cache).doesNotExist();
  }

  @Test
  void manyCallersInstallOnce() throws IOException {
    script("micromamba", CONDA);

    assertThat(IntStream.range(0, 4).parallel().mapToObj(i -> provide("ada")))
        .containsOnly(cache.resolve("redis/bin/redis-server"));
    assertThat(calls()).singleElement().asString().contains("conda-forge redis-server");
  }

  @Test
  void aHalfFinishedInstallIsDoneAgain() throws IOException {
    script("micromamba", CONDA + "; touch \"$4/half\"; echo disk full; exit 1");
    assertThatThrownBy(() -> provide("ada")).hasMessageContainingAll("disk full", "brew install");

    script("micromamba", CONDA);
    assertThat(provide("ada")).exists();
    assertThat(cache.resolve("redis/half")).doesNotExist();
  }

  @Test
  void onlyRootTurnsToDebian() throws IOException {
    script("apt-get", "[ $1 = update ] || cp \"$0\" \"$(dirname \"$0\")/redis-server\"");

    assertThatThrownBy(() -> provide("ada"))
        .hasMessageContainingAll("neither redis-server nor valkey-server", "apt-get", "docker");
    assertThat(provide("root")).isEqualTo(bin.resolve("redis-server"));
    assertThat(calls())
        .containsExactly("update", "install --yes --no-install-recommends redis-server");
  }

  private Path provide(String user) {
    return installer(user).provide(Program.REDIS);
  }

  private Installer installer(String user) {
    return new Installer(List.of(bin), cache, user);
  }

  private Path script(String name, String body) throws IOException {
    String text = "#!/bin/sh\necho \"$*\" >> '" + temp.resolve("calls") + "'\n" + body + "\n";
    return Files.setPosixFilePermissions(
        Files.writeString(bin.resolve(name), text), PosixFilePermissions.fromString("rwx------"));
  }

  private List<String> calls() throws IOException {
    return Files.readAllLines(temp.resolve("calls"));
  }
}
