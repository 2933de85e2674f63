package io.tallystream.processors.state;

import static io.tallystream.facts.ShardFacts.UPGRADE;

/**
 * Whether a shard writes what format 3 added. Until then a node of an older release may take the
 * shard over, and would not keep that up. From then on, a sweep fills it in for the old facts.
 */
public final class Upgraded {
  /** The kind of that sweep. */
  public static final String FILL = "fill-3";

  public static final int FORMAT = 3;

  private static final String BEGUN = "begun";

  private final Facts facts;
  private final Sweeps sweeps;
  private boolean upgraded;

  Upgraded(Facts facts, Sweeps sweeps) {
    this.facts = facts;
    this.sweeps = sweeps;
    upgraded = facts.get(UPGRADE, BEGUN, 0L) >= FORMAT;
    // Its tag is above those of all old facts, so this is the sweep's last visit.
    sweeps.on(
        FILL,
        UPGRADE,
        any -> {
          facts.flush(); // Readers must get the mark after all that it vouches for.
          facts.put(UPGRADE, "filled", (long) FORMAT);
        });
  }

  public boolean yet() {
    return upgraded;
  }

  /** Says whether it had not begun before. A shard with few facts is filled at once. */
  public boolean begin() {
    if (upgraded) {
      return false;
    }
    facts.flush(); // Old listings share cells with the scores to come, and must not follow them.
    upgraded = true;
    facts.put(UPGRADE, BEGUN, (long) FORMAT);
    sweeps.begin(FILL, "", 0);
    sweeps.start();
    sweeps.step();
    return true;
  }
}
