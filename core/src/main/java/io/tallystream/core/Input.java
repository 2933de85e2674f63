package io.tallystream.core;

/** One of the four topics that producers write to. */
public enum Input {
  LIKES,
  VIEWS,
  LOGINS,
  MESSAGES;

  /** The type of an event on this topic that names none. */
  public EventType defaultType() {
    return switch (this) {
      case LIKES -> EventType.LIKE;
      case VIEWS -> EventType.VIEW;
      case LOGINS -> EventType.LOGIN;
      case MESSAGES -> EventType.MESSAGE;
    };
  }
}
