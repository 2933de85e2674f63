package io.tallystream.testkit;

import java.util.Random;

/** The seed of this run's random tests: {@code -Dtally.seed}, or else a new one. */
public final class Seed {
  public static final long VALUE = Long.getLong("tally.seed", new Random().nextInt(1_000_000));

  static {
    System.out.println("To repeat this run: -Dtally.seed=" + VALUE);
  }

  private Seed() {}
}
