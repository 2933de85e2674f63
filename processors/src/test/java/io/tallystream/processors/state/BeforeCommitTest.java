package io.tallystream.processors.state;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class BeforeCommitTest {
  private final Set<BeforeCommit> due = new LinkedHashSet<>();
  private final List<String> ran = new ArrayList<>();

  @Test
  void theFirstFlushRunsEveryTaskThatHasWorkedAndIsStillOpen() {
    BeforeCommit first = task("first");
    task("idle");
    task("busy").markDue();
    BeforeCommit closed = task("closed");
    closed.markDue();
    closed.close();

    first.flushCache();
    assertThat(ran).containsExactly("busy", "first");

    first.flushCache();
    assertThat(ran).containsExactly("busy", "first", "first");
  }

  private BeforeCommit task(String name) {
    BeforeCommit store = BeforeCommit.named(name).build();
    store.run(() -> ran.add(name), due);
    return store;
  }
}
