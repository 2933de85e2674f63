package io.tallystream.local;

import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The servers that speak Redis's protocol. In a data folder, each has a folder of its own. */
public enum RedisKind {
  REDIS("Redis", Program.REDIS),
  KVROCKS("Kvrocks", Program.KVROCKS);

  private static final Logger LOG = LoggerFactory.getLogger(RedisKind.class);
  private static final String KVROCKS_MARK = "uses-kvrocks";

  private final String title;
  final Program program;

  RedisKind(String title, Program program) {
    this.title = title;
    this.program = program;
  }

  /** The one that last ran in a data folder, or Redis in a new one. */
  public static RedisKind lastUsedIn(Path data) {
    return Files.exists(data.resolve(KVROCKS_MARK)) ? KVROCKS : REDIS;
  }

  void rememberIn(Folder data) {
    RedisKind last = lastUsedIn(data.path());
    Path left = data.file(last.program.folder);
    if (last != this && Files.exists(left)) {
      LOG.warn(
          "{} takes the place of {}, and is filled from Kafka. Pushed jobs, dead jobs and locks stay in {}; delete that folder once you need them no more",
          this,
          last,
          left);
    }
    if (this == KVROCKS) {
      data.write(KVROCKS_MARK, "");
    } else {
      new Folder(data.file(KVROCKS_MARK)).delete();
    }
  }

  @Override
  public String toString() {
    return title;
  }
}
