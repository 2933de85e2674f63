package io.tallystream.app;

import java.util.concurrent.locks.LockSupport;

/**
 * The life of a command that runs until Ctrl-C or SIGTERM. Then, or when the command ends by
 * itself, what it has started is closed in reverse order.
 */
final class Foreground implements AutoCloseable {
  private final Teardown teardown = new Teardown();
  private final Thread hook = new Thread(this::onSignal, "tally-stop");
  private volatile boolean signalled;

  Foreground() {
    Runtime.getRuntime().addShutdownHook(hook);
  }

  <T extends AutoCloseable> T add(T part) {
    return teardown.add(part);
  }

  private void onSignal() {
    signalled = true;
    teardown.close();
  }

  @Override
  public void close() {
    teardown.close();
    while (signalled) {
      // What the signal cut short is no failure to report. The JVM ends with the hook.
      LockSupport.park();
    }
    Runtime.getRuntime().removeShutdownHook(hook);
  }
}
