package io.tallystream.projection;

import java.lang.management.ManagementFactory;

/** How this process is named in checkpoints and in {@code tally status}. */
public final class Holder {
  /** The process id and the host, as {@code 4711@web-1}. */
  public static final String SELF = ManagementFactory.getRuntimeMXBean().getName();

  private Holder() {}
}
