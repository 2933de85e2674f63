package io.tallystream.app;

import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.TallyException;
import io.tallystream.local.Folder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The data of {@code tally up --test}, which lies in a temporary folder and goes when that stops.
 * The usual data folder gets only a copy of the addresses, and only if it has no file of its own.
 */
final class ThrowAwayData implements AutoCloseable {
  private static final String HEADER = "# A copy, which tally up --test deletes when it stops.\n";

  private final Folder folder = Folder.temporary("tally-test-");
  private final Settings given;
  private final Path usual;
  private final boolean usualExisted;
  private String copy = "";

  ThrowAwayData(Settings given) {
    this.given = given;
    usual = given.get(Setting.DATA).resolve(Settings.DATA_FILE);
    usualExisted = Files.exists(given.get(Setting.DATA));
  }

  /** A test waits for MySQL at every reset, so the sink hardly gathers. */
  Settings settings() {
    var own =
        new HashMap<>(
            Map.of("data", folder.path().toString(), "state-dir", folder.file("state").toString()));
    if (given.find(Setting.SINK_INTERVAL).isEmpty()) {
      own.put("sink-interval", "10ms");
    }
    return given.with(own);
  }

  /** Lets other commands find the servers, and says whether they can without {@code --data}. */
  boolean advertise() {
    if (Files.exists(usual) && !text(usual).startsWith(HEADER)) {
      return false;
    }
    copy = HEADER + text(folder.file(Settings.DATA_FILE));
    Folder.create(given.get(Setting.DATA)).write(Settings.DATA_FILE, copy);
    return true;
  }

  @Override
  public void close() throws IOException {
    folder.delete();
    if (!copy.isEmpty() && Files.exists(usual) && text(usual).equals(copy)) {
      Files.delete(usual);
      if (!usualExisted) {
        var unused = given.get(Setting.DATA).toFile().delete(); // Only if it is empty.
      }
    }
  }

  private static String text(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new TallyException("cannot read " + file + ": " + e, e);
    }
  }
}
