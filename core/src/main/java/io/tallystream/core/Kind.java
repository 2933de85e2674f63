package io.tallystream.core;

import java.util.Locale;

/** The two reactions that a user can have to an item. They are independent of each other. */
public enum Kind {
  LIKE,
  FAVORITE;

  private final String label = name().toLowerCase(Locale.ROOT);

  /** The spelling in routes, Redis keys and MySQL: {@code like} or {@code favorite}. */
  public String label() {
    return label;
  }
}
