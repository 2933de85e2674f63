package io.tallystream.query.internal;

import java.util.List;

/** A Redis command that reads one key. */
public record Command(String name, String key, List<String> arguments) {
  public static Command of(String name, String key, String... arguments) {
    return new Command(name, key, List.of(arguments));
  }
}
