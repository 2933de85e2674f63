package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import redis.clients.jedis.AbstractPipeline;
import redis.clients.jedis.Response;
import redis.clients.jedis.UnifiedJedis;
import redis.clients.jedis.exceptions.JedisNoScriptException;

/**
 * A Lua script, called by its digest and sent whole when a server does not know it. The Cluster
 * client sends a command again after a timeout, so every script must be safe to run twice.
 */
public final class Script {
  /** The keys, which must share a hash tag, and the arguments of one run. */
  public record Call(List<String> keys, List<String> arguments) {}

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

  /** Loads a script for {@link Reading}, with {@code ready.lua} put in after its line of flags. */
  public static Script loadRead(Class<?> owner, String name) {
    String[] parts = resource(owner, name).split("\\R", 2);
    return new Script(parts[0] + "\n" + resource(Script.class, "ready.lua") + parts[1]);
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
    return redis.call(
        jedis -> {
          try {
            return jedis.evalsha(digest, keys, arguments);
          } catch (JedisNoScriptException e) {
            return jedis.eval(source, keys, arguments);
          }
        });
  }

  /** Runs once, with one more argument that is bytes. Strings in the reply come as bytes too. */
  public Object runBinary(Redis redis, Call call, byte[] last) {
    List<byte[]> arguments = new ArrayList<>(bytes(call.arguments()));
    arguments.add(last);
    return redis.call(
        jedis -> {
          try {
            return jedis.evalsha(digest.getBytes(UTF_8), bytes(call.keys()), arguments);
          } catch (JedisNoScriptException e) {
            return jedis.eval(source.getBytes(UTF_8), bytes(call.keys()), arguments);
          }
        });
  }

  /** Runs every call in one round trip to each server, and gives the replies as bytes. */
  List<Object> runAll(Redis redis, List<Call> calls) {
    return redis.callRepeatable(
        jedis -> {
          List<Response<Object>> responses =
              pipeline(jedis, pipe -> calls.stream().map(call -> queue(pipe, call)).toList());
          List<Object> replies = new ArrayList<>(calls.size());
          for (int i = 0; i < calls.size(); i++) {
            try {
              replies.add(responses.get(i).get());
            } catch (JedisNoScriptException | IllegalStateException e) {
              // The second is how a Cluster pipeline shows that one of its nodes failed.
              Call call = calls.get(i);
              replies.add(
                  jedis.eval(source.getBytes(UTF_8), bytes(call.keys()), bytes(call.arguments())));
            }
          }
          return replies;
        });
  }

  private Response<Object> queue(AbstractPipeline pipeline, Call call) {
    return pipeline.evalsha(digest.getBytes(UTF_8), bytes(call.keys()), bytes(call.arguments()));
  }

  private static <T> T pipeline(UnifiedJedis jedis, Function<AbstractPipeline, T> commands) {
    try (AbstractPipeline pipeline = jedis.pipelined()) {
      return commands.apply(pipeline);
    }
  }

  private static List<byte[]> bytes(List<String> texts) {
    return texts.stream().map(text -> text.getBytes(UTF_8)).toList();
  }
}
