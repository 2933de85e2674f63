package io.tallystream.redis;

import io.tallystream.core.TallyException;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.ServerInfo;
import io.tallystream.query.internal.ShardKeys;
import java.util.List;
import java.util.Optional;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol.Command;

/** Asks the server that holds a key whether it is fit to. It uses INFO: hosts forbid CONFIG. */
final class ServerCheck {
  private ServerCheck() {}

  /** Throws if the server is unfit, and gives a warning if there is something to know. */
  static Optional<String> run(Redis redis, String key) {
    String name = "Redis at " + redis.serverOf(key);
    ServerInfo server = ServerInfo.of(redis, key, "server");
    if (!server.kvrocksVersion().isEmpty()) {
      return KvrocksCheck.run(redis, key, server);
    } else if (server.field("redis_version").matches("[0-6]\\..*")) {
      throw new TallyException(name + " is too old; version 7.0 or later is needed");
    }
    String policy = ServerInfo.of(redis, key, "memory").field("maxmemory_policy");
    if (policy.isEmpty()) {
      return Optional.of(
          name
              + " does not tell its maxmemory-policy through INFO; make sure that it is noeviction,"
              + " because an allkeys policy drops counts unnoticed");
    } else if (policy.startsWith("volatile-")) {
      return Optional.of(
          ("%s has maxmemory-policy %s. Counts and jobs are safe, but when it is full it may drop"
                  + " a lock before its lease ends, or an idempotency key; noeviction does not")
              .formatted(name, policy));
    } else if (!policy.equals("noeviction")) {
      throw new TallyException(
          "%s has maxmemory-policy %s, so it could drop counts unnoticed; set maxmemory-policy to noeviction"
              .formatted(name, policy));
    }
    return Optional.empty();
  }

  /** Throws if the server would put parts of one of the shard's transactions in different slots. */
  static void checkSlots(Redis redis, ShardKeys keys, String channel) {
    String never = keys.prefix() + "never";
    String name = "Redis at " + redis.serverOf(never);
    if (crossesSlots(
        redis, never, new CommandArguments(Command.SUNION).add(never).add(never + "}"))) {
      throw new TallyException(
          name
              + " reads a hash tag up to a key's last brace, as clustered Redis Software and Redis Cloud's Standard policy do,"
              + " so an id with } would stop its shard. Use a database without clustering, or one whose hashing policy ends a tag at the first }");
    }
    if (crossesSlots(
        redis, never, new CommandArguments(Command.PUBLISH).add(channel).add("[\"\"]"))) {
      throw new TallyException(
          name
              + " ties a channel to a slot, as ElastiCache Serverless does, so no shard could be written."
              + " Use a cache that is made of nodes");
    }
  }

  private static boolean crossesSlots(Redis redis, String key, CommandArguments command) {
    List<Object> replies =
        redis.converse(
            key,
            server -> {
              server.send(new CommandArguments(Command.WATCH).add(key));
              server.send(new CommandArguments(Command.MULTI));
              server.send(new CommandArguments(Command.EXISTS).add(key));
              server.send(command);
              server.send(new CommandArguments(Command.EXEC));
              return server.replies();
            });
    return replies.toString().contains("CROSSSLOT"); // The error may lie within EXEC's reply.
  }
}
