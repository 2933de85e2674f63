package io.tallystream.app.faults;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Stands before a server on loopback, and can delay, drop and change bytes, or catch a request. */
final class Proxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();
  private static final int DELAY_MILLIS = 400;

  private final ServerSocket listener;
  private final ExecutorService threads = Executors.newCachedThreadPool();
  private final AtomicReference<Trap> armed = new AtomicReference<>();
  private final List<Spell> spells = new CopyOnWriteArrayList<>();
  private final Set<Socket> sockets = ConcurrentHashMap.newKeySet();
  private final int serverPort;
  private volatile Supplier<Tap> taps = () -> new Tap() {};

  /** What a bad network does. A connection that lost bytes is silent, and breaks at the end. */
  enum Harm {
    DELAYS_BYTES,
    HOLDS_BYTES,
    DROPS_BYTES,
    DROPS_REPLIES
  }

  private record Spell(Harm harm, CompletableFuture<?> end) {}

  /** A request that the proxy holds. Closing the trap breaks the client's connection. */
  static final class Trap implements AutoCloseable {
    private final List<String> markers;
    private final CompletableFuture<Socket> caught = new CompletableFuture<>();
    private final CompletableFuture<Void> released = new CompletableFuture<>();
    private final AtomicReference<String> replies = new AtomicReference<>("");

    private Trap(List<String> markers) {
      this.markers = markers;
    }

    /** Lets the request reach the server, and gives its replies once they contain {@code last}. */
    String deliver(String last) {
      released.complete(null);
      return await().atMost(1, MINUTES).until(replies::get, text -> text.contains(last));
    }

    @Override
    public void close() throws IOException {
      caught.join().close();
      released.complete(null);
    }
  }

  /** Sees the bytes of one connection as they pass, and may change them. */
  interface Tap {
    default void request(ByteBuffer bytes) {}

    default void reply(ByteBuffer bytes) {}
  }

  /** Decides whether some bytes go on. If not, their connection ends. */
  private interface Gate {
    boolean passes(byte[] bytes, int count) throws Exception;
  }

  Proxy(int serverPort) {
    this.serverPort = serverPort;
    try {
      listener = new ServerSocket(0, 0, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    background(this::accept);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** The server's URI, with this proxy's port in it. */
  String inPlaceOf(Object uri) {
    return uri.toString().replace(":" + serverPort, ":" + port());
  }

  void harmUntil(Harm harm, CompletableFuture<?> end) {
    var spell = new Spell(harm, end);
    spells.add(spell);
    var unused = end.thenRun(() -> spells.remove(spell));
  }

  /** Gives a tap to each connection that is made from now on. */
  void tapWith(Supplier<Tap> chosen) {
    taps = chosen;
  }

  /** Waits for the next bytes of a request that contain all markers, and holds them. */
  Trap catchRequest(String... markers) throws Exception {
    var trap = new Trap(List.of(markers));
    armed.set(trap);
    trap.caught.get(1, MINUTES);
    return trap;
  }

  private Void accept() throws IOException {
    while (true) {
      Socket client = listener.accept();
      background(() -> serve(client));
    }
  }

  private Void serve(Socket client) throws Exception {
    sockets.add(client);
    try (client;
        var server = new Socket(LOOPBACK, serverPort)) {
      var sprung = new AtomicReference<Trap>();
      Tap tap = taps.get();
      Gate replies = (bytes, count) -> passReply(bytes, count, sprung);
      Gate requests = (bytes, count) -> passRequest(bytes, count, client, sprung);
      background(() -> copy(server, client, replies, tap::reply));
      return copy(client, server, requests, tap::request);
    } finally {
      sockets.remove(client);
    }
  }

  private boolean passRequest(byte[] bytes, int count, Socket client, AtomicReference<Trap> sprung)
      throws InterruptedException {
    Trap trap = armed.get();
    if (trap != null
        && trap.markers.stream().allMatch(new String(bytes, 0, count, ISO_8859_1)::contains)
        && armed.compareAndSet(trap, null)) {
      sprung.set(trap);
      trap.caught.complete(client);
      trap.released.join();
    }
    return survives(spells.stream().filter(spell -> spell.harm != Harm.DROPS_REPLIES).toList());
  }

  private boolean passReply(byte[] bytes, int count, AtomicReference<Trap> sprung)
      throws InterruptedException {
    if (sprung.get() != null) {
      sprung
          .get()
          .replies
          .accumulateAndGet(new String(bytes, 0, count, ISO_8859_1), String::concat);
    }
    return survives(spells);
  }

  private static boolean survives(List<Spell> spells) throws InterruptedException {
    for (Spell spell : spells) {
      if (spell.harm == Harm.DELAYS_BYTES) {
        Thread.sleep(DELAY_MILLIS);
      } else {
        spell.end.join();
        if (spell.harm != Harm.HOLDS_BYTES) {
          return false;
        }
      }
    }
    return true;
  }

  private static Void copy(Socket from, Socket to, Gate gate, Consumer<ByteBuffer> tap)
      throws Exception {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      var bytes = new byte[1 << 16];
      for (int count;
          (count = from.getInputStream().read(bytes)) > 0 && gate.passes(bytes, count); ) {
        tap.accept(ByteBuffer.wrap(bytes, 0, count));
        to.getOutputStream().write(bytes, 0, count);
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
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.shutdownNow();
  }
}
