package io.tallystream.redis;

import static java.util.stream.Collectors.joining;

import io.tallystream.core.TallyException;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ServerInfo;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/** Refuses a Kvrocks on which a transaction might not be all or nothing. */
final class KvrocksCheck {
  /** A setting, the value that it must have, and what any other would bring. */
  private record Need(String setting, String value, String danger) {}

  private static final String BEFORE_2_14 = "[01]\\..*|2\\.(\\d|1[0-3])\\..*";
  private static final List<Need> NEEDS =
      List.of(
          new Need(
              "rocksdb.write_options.disable_wal",
              "no",
              "a crash could keep a part of a transaction"),
          new Need(
              "rocksdb.write_options.write_batch_max_bytes",
              "0",
              "it would store a part of a larger transaction"),
          new Need("max-db-size", "0", "at that size it would store a part of a transaction"),
          new Need("redis-cursor-compatible", "yes", "a scan would end early at a member named 0"));

  private KvrocksCheck() {}

  /** Throws if the server is unfit, and gives a warning if it does not tell. */
  static Optional<String> run(Redis redis, String key, ServerInfo server) {
    String name = "Kvrocks at " + redis.serverOf(key);
    if (server.kvrocksVersion().matches(BEFORE_2_14)) {
      throw new TallyException(
          "%s is version %s; 2.14 or later is needed".formatted(name, server.kvrocksVersion()));
    } else if (server.field("redis_mode").equals("cluster")) {
      throw new TallyException(
          name + " has cluster-enabled yes, which Tallystream does not support; set it to no");
    }
    Object reply =
        redis.converse(
            key,
            conversation -> {
              conversation.send(new CommandArguments(Command.CONFIG).add("GET").add("*"));
              return conversation.replies().get(0);
            });
    if (!(reply instanceof List)) {
      return Optional.of(
          NEEDS.stream()
              .map(need -> need.setting + " " + need.value)
              .collect(
                  joining(
                      ", ",
                      name + " does not tell its settings through CONFIG; make sure that it has ",
                      "")));
    }
    var settings = new Reply(reply).fields();
    for (Need need : NEEDS) {
      Reply found = settings.get(need.setting);
      if (found != null && !found.text().equals(need.value)) {
        throw new TallyException(
            "%s has %s %s, so %s; set it to %s"
                .formatted(name, need.setting, found.text(), need.danger, need.value));
      }
    }
    return Optional.empty();
  }
}
