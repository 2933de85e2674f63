package io.tallystream.local;

import io.tallystream.core.TallyException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.IntStream;

/** TCP ports on loopback. */
public final class Ports {
  static final String LOOPBACK = "127.0.0.1";

  // Below the ports that the system gives to outgoing connections, even with the 10,000 that Redis
  // Cluster adds for its bus: a port stays free while its server restarts.
  private static final int FIRST = 12_000;
  private static final int LAST = 22_000;
  private static int next = ThreadLocalRandom.current().nextInt(FIRST, LAST);

  private Ports() {}

  /** A free port. */
  public static int free() {
    return free(1);
  }

  /** The first of {@code count} free ports in a row. */
  public static synchronized int free(int count) {
    for (int tried = 0; tried < LAST - FIRST; tried += count) {
      int first = next + count > LAST ? FIRST : next;
      next = first + count;
      if (IntStream.range(first, next).allMatch(Ports::isFree)) {
        return first;
      }
    }
    throw new TallyException("no port is free on " + LOOPBACK + " from " + FIRST + " to " + LAST);
  }

  public static boolean isFree(int port) {
    return refusal(port).isEmpty();
  }

  /** Throws unless {@code user} could listen on {@code port}. */
  public static void requireFree(int port, String user) {
    Optional<IOException> refusal = refusal(port);
    if (refusal.isPresent()) {
      throw new TallyException(
          "%s cannot listen on port %d (%s); choose other ports with --port"
              .formatted(user, port, refusal.get().getMessage()));
    }
  }

  private static Optional<IOException> refusal(int port) {
    try (var socket = new ServerSocket()) {
      socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
      return Optional.empty();
    } catch (IOException e) {
      return Optional.of(e);
    }
  }
}
