package io.tallystream.core;

import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What an event says happened. */
public enum EventType {
  LIKE(Input.LIKES),
  UNLIKE(Input.LIKES),
  FAVORITE(Input.LIKES),
  UNFAVORITE(Input.LIKES),
  VIEW(Input.VIEWS),
  LOGIN(Input.LOGINS),
  ERASE(Input.LOGINS),
  MESSAGE(Input.MESSAGES),
  RETRACT(Input.MESSAGES),
  READ(Input.MESSAGES);

  private static final Map<String, EventType> BY_LABEL =
      Arrays.stream(values()).collect(Collectors.toUnmodifiableMap(EventType::label, type -> type));

  private final Input input;
  private final String label = name().toLowerCase(Locale.ROOT);

  EventType(Input input) {
    this.input = input;
  }

  /** The type with this label, in any case. */
  public static Optional<EventType> find(String label) {
    return Optional.ofNullable(BY_LABEL.get(label.toLowerCase(Locale.ROOT)));
  }

  /**
   * The type with this label, in any case.
   *
   * @throws InvalidEventException if there is none
   */
  public static EventType of(String label) {
    return find(label)
        .orElseThrow(
            () ->
                new InvalidEventException(
                    "type "
                        + Text.quote(label)
                        + " is not one of "
                        + Arrays.stream(values())
                            .map(EventType::label)
                            .collect(Collectors.joining(", "))));
  }

  /** The spelling in JSON, such as {@code unlike}. */
  public String label() {
    return label;
  }

  /** The topic that events of this type usually go to. */
  public Input input() {
    return input;
  }

  /** Whether events of this type have any use for the named field. */
  boolean uses(String field) {
    return switch (field) {
      case "user" -> this != RETRACT;
      case "item" -> input == Input.LIKES || input == Input.VIEWS;
      case "channel" -> input == Input.MESSAGES;
      case "text" -> this == MESSAGE;
      default -> true;
    };
  }

  /** Whether a field that this type uses must be present. */
  boolean needs(String field) {
    return switch (field) {
      case "user" -> this != VIEW && this != MESSAGE;
      case "id" -> this == RETRACT;
      case "text" -> false;
      default -> true;
    };
  }
}
