package io.tallystream.app.lifecycle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.tallystream.core.Namespace;
import io.tallystream.query.internal.Conversation;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.Reply;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.HostAndPort;
import redis.clients.jedis.Protocol;

/**
 * Deletes a namespace's keys. One that only starts with its name may be somebody else's, and stays.
 */
final class NamespaceKeys {
  private static final String OUTSIDE_SHARDS = "\\{queue:|\\{locks:\\d+}:|idempotency:";
  private static final String SHARDS = "\\{\\d+}:";

  /** The numbers below this fall in every slot of a Cluster. */
  private static final int TAGS_FOR_ALL_SLOTS = 110_000;

  private final Redis redis;
  private final Namespace namespace;
  private final Map<HostAndPort, String> keyOnServer = new HashMap<>();

  NamespaceKeys(Redis redis, Namespace namespace) {
    this.redis = redis;
    this.namespace = namespace;
    for (int tag = 0; tag < TAGS_FOR_ALL_SLOTS; tag++) {
      String key = Integer.toString(tag);
      keyOnServer.putIfAbsent(redis.serverOf(key), key);
    }
  }

  /** Throws unless every server answers. */
  void checkServers() {
    keyOnServer
        .values()
        .forEach(key -> redis.call(key, jedis -> jedis.exists(namespace + ":{" + key + "}:never")));
  }

  long deleteAll() {
    return delete(SHARDS + "|" + OUTSIDE_SHARDS);
  }

  /** Deletes what follows from no fact: queues, locks and idempotency keys. */
  void deleteOutsideShards() {
    delete(OUTSIDE_SHARDS);
  }

  private long delete(String kinds) {
    Pattern ours = Pattern.compile(namespace + ":(" + kinds + ")");
    return keyOnServer.values().stream()
        .mapToLong(key -> redis.<Long>converse(key, server -> delete(server, ours)))
        .sum();
  }

  private long delete(Conversation server, Pattern ours) {
    long deleted = 0;
    String cursor = "0";
    do {
      server.send(
          new CommandArguments(Protocol.Command.SCAN)
              .addObjects(cursor, "MATCH", namespace + ":*", "COUNT", 2_000));
      var page = new Reply(Conversation.checked(server.replies()).get(0));
      cursor = page.get(0).text();
      page.get(1).list().stream()
          .map(Reply::bytes)
          .filter(key -> ours.matcher(new String(key, ISO_8859_1)).lookingAt())
          .forEach(key -> server.send(new CommandArguments(Protocol.Command.UNLINK).add(key)));
      deleted += Conversation.checked(server.replies()).stream().mapToLong(Long.class::cast).sum();
    } while (!cursor.equals("0"));
    return deleted;
  }
}
