package io.tallystream.app;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.tallystream.core.TallyException;
import io.tallystream.local.Folder;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/**
 * One node's own folder for local state: the first numbered one that no other node holds. Nodes
 * that are given the same {@code state-dir} thus keep apart, and find their state after a restart.
 */
record StateFolder(Path path, FileChannel lock) implements AutoCloseable {
  // Closing a second channel to a file would drop this process's lock on it.
  private static final Set<Path> HELD_HERE = ConcurrentHashMap.newKeySet();

  static StateFolder claim(Path parent) {
    for (int number = 0; ; number++) {
      Path path = Folder.create(parent.resolve(Integer.toString(number))).path();
      if (HELD_HERE.add(path)) {
        try {
          var lock = FileChannel.open(path.resolve("lock"), CREATE, WRITE);
          if (lock.tryLock() != null) {
            return new StateFolder(path, lock);
          }
          lock.close();
        } catch (IOException e) {
          throw new TallyException(
              "cannot keep state in " + path + " (" + e + "); set state-dir", e);
        }
        HELD_HERE.remove(path);
      }
    }
  }

  @Override
  public void close() throws IOException {
    lock.close();
    HELD_HERE.remove(path);
  }
}
