package io.tallystream.query.items;

import io.tallystream.core.Text;
import io.tallystream.query.InvalidQueryException;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Reply;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;

/**
 * Keeps one read within the limits on names. Events cannot be refused for bringing one name too
 * many, as that would depend on their order, so the read is. Redis tells a key's size before it
 * reads the key, and leaves for a further call what would take too long in this one. Not part of
 * the supported API.
 */
public final class Names {
  private static final int MOST_OF_A_KIND = 1_000;
  public static final int MOST_IN_A_READ = 50_000;

  /** So many bytes of an item's vote values, which is about ten values, weigh as much as a name. */
  private static final String BYTES_PER_NAME = "128";

  private static final String MOST = Integer.toString(MOST_OF_A_KIND);

  /** The names of one kind, such as {@code reactions}, of an {@code item} or an {@code owner}. */
  public record Of(String holder, String id, String kind) {}

  private final Map<Of, Long> sizes = new HashMap<>();
  private long total;

  static Command ofHash(String key) {
    return Command.of("names", key, MOST);
  }

  /** For a hash whose values may be long. */
  static Command ofLongHash(String key) {
    return Command.of("long-names", key, MOST, BYTES_PER_NAME);
  }

  /** The members of a sorted set that start with {@code prefix}, which ends with a colon. */
  static Command startingWith(String key, String prefix) {
    String beyond = prefix.substring(0, prefix.length() - 1) + ";"; // The byte after the colon.
    return Command.of("names-between", key, MOST, "[" + prefix, "(" + beyond);
  }

  /** What this hash has under {@code prefix} and each name of the command just before. */
  static Command sameAsBefore(String key, String prefix) {
    return Command.of("same-names", key, prefix);
  }

  /** Whether the reply to one of the first three holds its names. If not, ask again. */
  boolean arrived(Of what, Reply reply) {
    note(what, reply.get(0).number());
    return reply.list().size() > 1;
  }

  /** Refuses the read if it is past a limit, now that there are known to be at least so many. */
  public void note(Of what, long size) {
    if (size > MOST_OF_A_KIND) {
      throw new InvalidQueryException(
          "the %s of %s %s amount to %d names or more; the limit is %d, so read it without them"
              .formatted(what.kind(), what.holder(), Text.quote(what.id()), size, MOST_OF_A_KIND));
    }
    long known = sizes.getOrDefault(what, 0L);
    if (size > known) {
      sizes.put(what, size);
      total += size - known;
    }
    if (total > MOST_IN_A_READ) {
      throw new InvalidQueryException(
          "these %ss have more than %d names in all, which is the limit; ask for fewer at a time"
              .formatted(what.holder(), MOST_IN_A_READ));
    }
  }

  /** The numbers of a hash that has arrived, in byte order of their names. */
  static Map<String, Long> numbers(Reply reply) {
    Map<String, Long> numbers = new TreeMap<>(Text.BYTE_ORDER);
    reply.get(1).fields().forEach((name, number) -> numbers.put(name, number.number()));
    return Collections.unmodifiableMap(numbers);
  }
}
