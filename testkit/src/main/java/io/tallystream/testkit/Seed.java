package io.tallystream.testkit;

import java.util.Random;

/**
 * The seed of this run's random tests: {@code -Dtally.seed}, or else a new one for the slow tests
 * and always the same for the others, so that a commit's verdict can be repeated.
 */
public final class Seed {
  public static final long VALUE =
      Long.getLong(
          "tally.seed", Boolean.getBoolean("tally.full") ? new Random().nextInt(1_000_000) : 1);

  static {
    System.out.println("To repeat this run: -Dtally.seed=" + VALUE);
  }

  private Seed() {}
}
