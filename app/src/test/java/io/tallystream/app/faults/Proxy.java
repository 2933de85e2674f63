package io.tallystream.app.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MINUTES;

import io.tallystream.local.LocalRedis;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Predicate;

/** Stands before a Redis on loopback, and can delay one request and lose its reply. */
final class Proxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final ServerSocket listener = new ServerSocket(0, 0, LOOPBACK);
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<Trap> armed = new AtomicReference<>();
  private final LocalRedis server;

  /** A request that the proxy holds. Closing the trap breaks the client's connection. */
  static final class Trap implements AutoCloseable {
    private final String marker;
    private final CompletableFuture<Socket> caught = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final CompletableFuture<String> reply = new CompletableFuture<>();

    private Trap(String marker) {
      this.marker = marker;
    }

    /** Lets the request reach Redis, and gives the reply that the client will never see. */
    String deliver() throws Exception {
      released.complete(null);
      return reply.get(1, MINUTES);
    }

    @Override
    public void close() throws IOException {
      caught.join().close();
    }
  }

  Proxy(LocalRedis server) throws IOException {
    this.server = server;
    background(this::accept);
  }

  String uri() {
    return "redis://default:" + server.password() + "@127.0.0.1:" + listener.getLocalPort();
  }

  /** Waits for the next request that contains {@code marker}, and holds it. */
  Trap catchRequest(String marker) throws Exception {
    var trap = new Trap(marker);
    armed.set(trap);
    trap.caught.get(1, MINUTES);
    return trap;
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      var redis = new Socket(LOOPBACK, server.port());
      var sprung = new AtomicReference<Trap>();
      background(() -> copy(client, redis, request -> passRequest(request, client, sprung)));
      background(() -> copy(redis, client, reply -> passReply(reply, sprung.get())));
    }
  }

  private boolean passRequest(String request, Socket client, AtomicReference<Trap> sprung) {
    Trap trap = armed.get();
    if (trap != null && request.contains(trap.marker) && armed.compareAndSet(trap, null)) {
      sprung.set(trap);
      trap.caught.complete(client);
      trap.released.join();
    }
    return true;
  }

  private static boolean passReply(String reply, Trap sprung) {
    if (sprung != null) {
      sprung.reply.complete(reply);
    }
    return sprung == null;
  }

  private static Void copy(Socket from, Socket to, Predicate<String> passes) throws IOException {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      var bytes = new byte[1 << 16];
      for (int count; (count = from.getInputStream().read(bytes)) > 0; ) {
        if (passes.test(new String(bytes, 0, count, ISO_8859_1))) {
          to.getOutputStream().write(bytes, 0, count);
        }
      }
      return null;
    }
  }

  /** A task ends when its socket is closed, with an exception that means no more than that. */
  private void background(Callable<Void> task) {
    var unused = threads.submit(task);
  }

  @Override
  public void close() throws IOException {
    listener.close();
    threads.shutdownNow();
  }
}
