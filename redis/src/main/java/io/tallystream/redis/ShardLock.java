package io.tallystream.redis;

import static java.util.Objects.requireNonNullElse;
import static redis.clients.jedis.params.SetParams.setParams;

import io.tallystream.projection.Holder;
import io.tallystream.query.StoreUnavailableException;
import io.tallystream.query.internal.Conversation;
import io.tallystream.query.internal.Redis;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.Script;
import io.tallystream.query.internal.ShardKeys;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.Protocol.Command;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.util.SafeEncoder;

/**
 * This process's right to write shards, and the transactions that it runs under it.
 *
 * <p>Redis runs all of a transaction or none of it: none if the lock or the checkpoint has changed
 * since they were read, if Redis is full, or if the slot is being moved and any key of any command
 * is not on this server. So a half-moved slot takes no write on two masters. Kvrocks gathers a
 * transaction's writes and stores them as one record of its log, so a crash keeps all or none.
 */
final class ShardLock {
  /** What became of a transaction. */
  enum Result {
    APPLIED,
    /** Another process has the lock. */
    UNLOCKED,
    /** The checkpoint was not the expected one. */
    MOVED,
    /** A command failed, on a key of another type say, and the others were applied. */
    TORN
  }

  private static final long LEASE_MILLIS = 8_000;

  private static final Script WHEN_FULL = Script.load(ShardLock.class, "when-full.lua");

  private final Redis redis;
  private final String token = Holder.SELF + " " + UUID.randomUUID();

  ShardLock(Redis redis) {
    this.redis = redis;
  }

  /** Takes the lock if it is free or ours already. With one key, that works while a slot moves. */
  boolean claim(ShardKeys keys) {
    try {
      return redis.call(
          keys.lock(),
          jedis -> {
            // It looks first: on Kvrocks, even a SET that fails spoils the holder's transaction.
            String holder = jedis.get(keys.lock());
            if (holder == null) {
              holder = jedis.setGet(keys.lock(), token, setParams().nx().px(LEASE_MILLIS));
            }
            return holder == null
                || (holder.equals(token) && jedis.pexpire(keys.lock(), LEASE_MILLIS) == 1);
          });
    } catch (StoreUnavailableException e) {
      if (!isFull(e)) {
        throw e;
      }
      return runEvenIfFull(keys, stamp -> true, List.of()) == Result.APPLIED;
    }
  }

  void release(ShardKeys keys) {
    runEvenIfFull(keys, stamp -> true, List.of(new CommandArguments(Command.DEL).add(keys.lock())));
  }

  /**
   * Renews the lease and runs the commands, if the stored stamp (empty for none) is expected. A
   * lease that nobody took over is renewed even after its end: over a slow link, one turn through a
   * thread's shards can outlast it.
   */
  Result run(ShardKeys keys, Predicate<String> expected, List<CommandArguments> commands) {
    return redis.converse(
        keys.lock(),
        server -> {
          server.send(new CommandArguments(Command.WATCH).add(keys.lock()).add(keys.checkpoint()));
          server.send(new CommandArguments(Command.GET).add(keys.lock()));
          server.send(new CommandArguments(Command.HGET).add(keys.checkpoint()).add("stamp"));
          server.send(new CommandArguments(Command.MULTI));
          List<Object> found = server.replies();
          boolean failed = hasError(found);
          boolean held = !failed && List.of(token, "").contains(new Reply(found.get(1)).text());
          if (held && expected.test(new Reply(found.get(2)).text())) {
            server.send(
                new CommandArguments(Command.SET)
                    .add(keys.lock())
                    .add(token)
                    .addParams(setParams().px(LEASE_MILLIS)));
            commands.forEach(server::send);
            return commit(server);
          }
          server.send(new CommandArguments(Command.DISCARD));
          server.send(new CommandArguments(Command.UNWATCH));
          server.replies();
          Conversation.checked(found);
          return held ? Result.MOVED : Result.UNLOCKED;
        });
  }

  /** The same for commands of one key each that free memory, or need next to none. */
  Result runEvenIfFull(
      ShardKeys keys, Predicate<String> expected, List<CommandArguments> commands) {
    try {
      return run(keys, expected, commands);
    } catch (StoreUnavailableException e) {
      if (!isFull(e)) {
        throw e;
      }
    }
    String stamp =
        requireNonNullElse(
            redis.call(keys.lock(), jedis -> jedis.hget(keys.checkpoint(), "stamp")), "");
    List<byte[]> names = bytes(keys.lock(), keys.checkpoint());
    List<byte[]> arguments = bytes(token, "" + LEASE_MILLIS, stamp);
    for (CommandArguments command : commands) {
      List<byte[]> words = new ArrayList<>();
      command.forEach(word -> words.add(word.getRaw()));
      names.add(words.set(1, Protocol.toByteArray(words.size() - 2)));
      arguments.addAll(words);
    }
    return expected.test(stamp)
        ? Result.valueOf(WHEN_FULL.runOnBytes(redis, names, arguments).text())
        : Result.MOVED;
  }

  static boolean isFull(StoreUnavailableException failure) {
    return failure.getMessage().contains("OOM command not allowed");
  }

  private static List<byte[]> bytes(String... texts) {
    return new ArrayList<>(List.of(SafeEncoder.encodeMany(texts)));
  }

  private static Result commit(Conversation server) {
    server.send(new CommandArguments(Command.EXEC));
    List<Object> replies = Conversation.checked(server.replies());
    if (replies.get(replies.size() - 1) instanceof List<?> results) {
      // Kvrocks tells only here that it is a replica or cannot store, and then the lease fails too.
      Conversation.checked(results.subList(0, 1));
      return hasError(results) ? Result.TORN : Result.APPLIED;
    }
    return Result.MOVED;
  }

  private static boolean hasError(List<?> replies) {
    return replies.stream().anyMatch(JedisDataException.class::isInstance);
  }
}
