package io.tallystream.query.internal;

import java.util.regex.Pattern;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;

/** A section of what a server says to INFO. It is empty if the server will not say. */
public record ServerInfo(String text) {
  /** Asks the server that holds a key. */
  public static ServerInfo of(Redis redis, String key, String section) {
    Object reply =
        redis.converse(
            key,
            server -> {
              server.send(new CommandArguments(Protocol.Command.INFO).add(section));
              return server.replies().get(0);
            });
    return new ServerInfo(reply instanceof byte[] ? new Reply(reply).text() : "");
  }

  /** Empty if there is none. */
  public String field(String name) {
    var line = Pattern.compile("(?m)^" + name + ":(\\S+)").matcher(text);
    return line.find() ? line.group(1) : "";
  }

  /** Empty unless this is the section {@code server} of a Kvrocks. */
  public String kvrocksVersion() {
    return field("kvrocks_version");
  }
}
