package io.tallystream.query.internal;

import java.util.ArrayList;
import java.util.List;
import redis.clients.jedis.CommandArguments;
import redis.clients.jedis.Connection;
import redis.clients.jedis.args.Rawable;
import redis.clients.jedis.exceptions.JedisDataException;
import redis.clients.jedis.exceptions.JedisException;

/** Pipelined commands on one connection. It follows no redirection and sends nothing twice. */
public final class Conversation implements AutoCloseable {
  /** Only reading can time out, so no more is sent ahead than the sockets' buffers take. */
  private static final int BYTES_AHEAD = 64 << 10;

  private static final int FRAMING = 7;

  private final Connection connection;
  private List<Object> read = new ArrayList<>();
  private int unread;
  private long ahead;

  Conversation(Connection connection) {
    this.connection = connection;
  }

  public void send(CommandArguments command) {
    if (ahead > BYTES_AHEAD) {
      catchUp();
    }
    for (Rawable word : command) {
      ahead += word.getRaw().length + FRAMING;
    }
    unread++;
    connection.sendCommand(command);
  }

  /** Lets the server begin. */
  void flush() {
    connection.getMany(0);
  }

  /**
   * The replies since the last call. Text comes as bytes, an error as {@link JedisDataException}.
   */
  public List<Object> replies() {
    catchUp();
    List<Object> replies = read;
    read = new ArrayList<>();
    return replies;
  }

  /** Gives the replies back, or throws the first error among them. */
  public static <T> List<T> checked(List<T> replies) {
    for (Object reply : replies) {
      if (reply instanceof JedisDataException error) {
        throw error;
      }
    }
    return replies;
  }

  private void catchUp() {
    read.addAll(connection.getMany(unread));
    unread = 0;
    ahead = 0;
  }

  @Override
  public void close() {
    if (unread == 0) {
      connection.close();
    } else {
      connection.setBroken();
      Daemons.start("tally-redis-discard", this::discard);
    }
  }

  /** The pool that an application's framework chooses may connect anew here, and wait for it. */
  private void discard() {
    try {
      connection.close();
    } catch (JedisException e) {
      // The next call meets the same failure.
    }
  }
}
