package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.query.StoreUnavailableException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Protocol;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisNoScriptException;
import redis.clients.jedis.util.SafeEncoder;

/**
 * A Lua script, called by its digest and sent whole when a server does not know it. The Cluster
 * client sends a command again after a timeout, so every script must be safe to run twice. It must
 * touch no key that is not among its keys: while a slot is being moved, Redis goes by those.
 *
 * <p>Kvrocks stores each write of a script by itself, so a crash could leave half of them. There, a
 * script that writes runs in a transaction. One that only reads must be called as such, or it would
 * lock the whole server and spoil every {@code WATCH} of its keys. Redis gets neither: when it is
 * full it refuses any transaction, and the read-only calls need rights of their own.
 */
public final class Script {
  /** The keys, which must share a hash tag, and the arguments of one run. */
  public record Call(List<String> keys, List<String> arguments) {}

  private static final Object UNANSWERED = new Object();

  private final String source;
  private final String digest;

  private Script(String source) {
    this.source = source;
    try {
      byte[] sha1 = MessageDigest.getInstance("SHA-1").digest(source.getBytes(UTF_8));
      digest = HexFormat.of().formatHex(sha1);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  /** Loads a resource that lies beside {@code owner}. */
  public static Script load(Class<?> owner, String name) {
    return new Script(resource(owner, name));
  }

  /**
   * Loads a script for {@link Reading}. After its line of flags come {@code ready.lua} and these
   * parts.
   */
  public static Script loadRead(Class<?> owner, String name, String... parts) {
    String[] own = resource(owner, name).split("\\R", 2);
    String shared =
        Stream.of(parts).map(part -> resource(owner, part)).collect(Collectors.joining());
    return new Script(own[0] + "\n" + resource(Script.class, "ready.lua") + shared + own[1]);
  }

  private static String resource(Class<?> owner, String name) {
    try (InputStream in = Objects.requireNonNull(owner.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs once. Strings in the reply come as text; a Lua {@code false} comes as null. */
  public Object run(Redis redis, List<String> keys, List<String> arguments) {
    if (redis.isKvrocks(keys.get(0))) {
      return SafeEncoder.encodeObject(runOnKvrocks(redis, new Call(keys, arguments)));
    }
    return redis.call(
        keys.get(0),
        jedis -> {
          try {
            return jedis.evalsha(digest, keys, arguments);
          } catch (JedisNoScriptException e) {
            return jedis.eval(source, keys, arguments);
          }
        });
  }

  /** Runs once, with keys and arguments that need not be text. Strings come back as bytes. */
  public Reply runOnBytes(Redis redis, List<byte[]> keys, List<byte[]> arguments) {
    return new Reply(
        redis.call(
            new String(keys.get(0), UTF_8),
            jedis -> jedis.eval(source.getBytes(UTF_8), keys, arguments)));
  }

  /** Runs every call of a read in one round trip to each server, and gives the replies as bytes. */
  List<Object> runAll(Redis redis, List<Call> calls) {
    // Connections are taken in one order, so that two readers never wait for each other's.
    Map<String, List<Integer>> byServer = new TreeMap<>();
    for (int i = 0; i < calls.size(); i++) {
      String server = redis.serverOf(calls.get(i).keys().get(0)).toString();
      byServer.computeIfAbsent(server, any -> new ArrayList<>()).add(i);
    }
    List<Object> replies = new ArrayList<>(Collections.nCopies(calls.size(), UNANSWERED));
    try {
      pipeline(redis, calls, byServer.values().iterator(), replies);
    } catch (StoreUnavailableException e) {
      if (!Redis.wasDisconnected(e)) {
        throw e;
      }
    }
    for (int i = 0; i < calls.size(); i++) {
      if (UNANSWERED.equals(replies.get(i)) || replies.get(i) instanceof JedisDataException) {
        replies.set(i, runAlone(redis, calls.get(i)));
      }
    }
    return replies;
  }

  /** Sends to the next server, and to all the others before it reads. */
  private void pipeline(
      Redis redis, List<Call> calls, Iterator<List<Integer>> servers, List<Object> replies) {
    if (!servers.hasNext()) {
      return;
    }
    List<Integer> own = servers.next();
    String key = calls.get(own.get(0)).keys().get(0);
    var name = redis.isKvrocks(key) ? Protocol.Command.EVALSHA_RO : Protocol.Command.EVALSHA;
    redis.converse(
        key,
        server -> {
          own.forEach(i -> server.send(command(name, digest, calls.get(i))));
          server.flush();
          try {
            pipeline(redis, calls, servers, replies);
          } finally {
            Iterator<Object> read = server.replies().iterator();
            own.forEach(i -> replies.set(i, read.next()));
          }
          return replies;
        });
  }

  private static CommandArguments command(Protocol.Command name, String script, Call call) {
    var command = new CommandArguments(name).add(script);
    return command.add(call.keys().size()).addObjects(call.keys()).addObjects(call.arguments());
  }

  /** Unlike a pipeline, this loads the script, connects anew and follows a slot that has moved. */
  private Object runAlone(Redis redis, Call call) {
    if (redis.isKvrocks(call.keys().get(0))) {
      return runOnKvrocks(redis, call);
    }
    return redis.call(
        call.keys().get(0),
        jedis -> jedis.eval(source.getBytes(UTF_8), bytes(call.keys()), bytes(call.arguments())));
  }

  private Object runOnKvrocks(Redis redis, Call call) {
    return redis.converse(
        call.keys().get(0),
        server -> {
          if (source.startsWith("#!lua flags=no-writes")) {
            server.send(command(Protocol.Command.EVAL_RO, source, call));
            return Conversation.checked(server.replies()).get(0);
          }
          server.send(new CommandArguments(Protocol.Command.MULTI));
          server.send(command(Protocol.Command.EVAL, source, call));
          server.send(new CommandArguments(Protocol.Command.EXEC));
          return Conversation.checked((List<?>) Conversation.checked(server.replies()).get(2))
              .get(0);
        });
  }

  private static List<byte[]> bytes(List<String> texts) {
    return texts.stream().map(text -> text.getBytes(UTF_8)).toList();
  }
}
