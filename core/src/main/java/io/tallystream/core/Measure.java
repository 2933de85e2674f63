package io.tallystream.core;

import java.util.Locale;

/** What items can be ranked by. */
public enum Measure {
  LIKES,
  FAVORITES,
  VIEWS;

  private final String label = name().toLowerCase(Locale.ROOT);

  /** The spelling in routes, Redis keys and MySQL, such as {@code likes}. */
  public String label() {
    return label;
  }
}
