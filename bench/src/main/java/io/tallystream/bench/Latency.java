package io.tallystream.bench;

import io.tallystream.core.Event;
import io.tallystream.ingest.Publisher;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.Response;

/**
 * Times at a fixed arrival rate. Each is counted from when its request was due, so a stall shows in
 * every request that it delays. The first part of each run warms the JVMs and is left out.
 */
final class Latency {
  private static final Duration WARM_UP = Duration.ofSeconds(20);
  private static final Duration MEASURED = Duration.ofSeconds(20);

  private static final int EVENTS_PER_PROBE = 25;
  private static final int READS_PER_SECOND = 1_000;

  /** Beside the flow of events, the higher rate would only measure the queue for two cores. */
  private static final int READS_PER_SECOND_BESIDE = 200;

  private static final int WAITED_WRITES = 60;
  private static final int READERS = 8;

  private record Probe(String key, long due, boolean measured) {}

  /** Something due at the given moment of {@link System#nanoTime}. */
  private interface Arrival {
    void at(long due, long serial, boolean measured);
  }

  private Latency() {}

  /** The p99s of a steady flow with reads beside it, in milliseconds. */
  record Tails(double readable, double items) {}

  static Tails ofFlow(Site site, Contender contender, int perSecond) {
    var flow =
        CompletableFuture.supplyAsync(
            () -> flow(site, contender, perSecond), task -> new Thread(task).start());
    Histogram items = items(site, READS_PER_SECOND_BESIDE, "beside that flow");
    Report.latency("publish to readable, %,d events/s".formatted(perSecond), flow.join());
    return new Tails(
        flow.join().getValueAtPercentile(99) / 1e3, items.getValueAtPercentile(99) / 1e3);
  }

  /** Among the workload's events go likes of new items, and a reader watches Redis for each. */
  private static Histogram flow(Site site, Contender contender, int perSecond) {
    Queue<Probe> probes = new ConcurrentLinkedQueue<>();
    var keys = new DirectWrites();
    var workload = new Workload(0, 0);
    var random = new SplittableRandom();
    var micros = new Histogram(3);
    try (Publisher publisher = Publisher.connect(site.bootstrapServers());
        Jedis redis = site.connect()) {
      var publishing =
          CompletableFuture.runAsync(
              () ->
                  arrive(
                      perSecond,
                      (due, serial, measured) -> {
                        Event event = contender.given(workload.varied(random));
                        if (serial % EVENTS_PER_PROBE == 0) {
                          String item = "probe-" + due;
                          event = Event.like("prober", item);
                          probes.add(new Probe(keys.keysOf(item).item(item), due, measured));
                        }
                        var unused =
                            publisher.publish(event); // A probe that was lost would never show.
                      }),
              task -> new Thread(task).start());
      while (!publishing.isDone() || !probes.isEmpty()) {
        watch(probes, redis, micros);
        LockSupport.parkNanos(5_000_000);
      }
      publishing.join();
    }
    return micros;
  }

  private static void watch(Queue<Probe> probes, Jedis redis, Histogram micros) {
    Map<Probe, Response<Boolean>> asked = new HashMap<>();
    try (Pipeline pipeline = redis.pipelined()) {
      probes.forEach(probe -> asked.put(probe, pipeline.exists(probe.key)));
    }
    asked.forEach(
        (probe, shown) -> {
          long waited = System.nanoTime() - probe.due;
          if (waited > Duration.ofMinutes(1).toNanos()) {
            throw new IllegalStateException(probe + " never showed");
          } else if (shown.get() && probes.remove(probe) && probe.measured) {
            micros.recordValue(waited / 1_000);
          }
        });
  }

  /** One request at a time, with a pause in which the system goes idle. */
  static void waitedWrite(Site site) {
    var micros = new Histogram(3);
    for (int i = -WAITED_WRITES / 2; i < WAITED_WRITES; i++) {
      LockSupport.parkNanos(Duration.ofMillis(170).toNanos());
      long start = System.nanoTime();
      var reply =
          site.api()
              .post(
                  "/v1/events?wait=true",
                  "{\"type\":\"like\",\"user\":\"u\",\"item\":\"w" + i + "\"}");
      if (reply.status() != 200) {
        throw new IllegalStateException("a write did not show: " + reply);
      } else if (i >= 0) {
        micros.recordValue((System.nanoTime() - start) / 1_000);
      }
    }
    Report.latency("POST /v1/events?wait=true, idle", micros);
  }

  /** Reads while something else goes on, which starts first and is waited for. */
  static void itemsDuring(Site site, String what, Runnable load) {
    var loading = CompletableFuture.runAsync(load, task -> new Thread(task).start());
    items(site, READS_PER_SECOND_BESIDE, what);
    if (loading.isDone()) {
      Report.line("  the backfill ended first", "use more --events");
    }
    loading.join();
  }

  static void items(Site site) {
    items(site, READS_PER_SECOND, "while no events flow");
  }

  private static Histogram items(Site site, int perSecond, String what) {
    var micros = new ConcurrentHistogram(3);
    var random = new SplittableRandom(3);
    List<CompletableFuture<Void>> requests = new ArrayList<>();
    ExecutorService readers = Executors.newFixedThreadPool(READERS);
    System.setProperty("http.maxConnections", Integer.toString(READERS));
    arrive(
        perSecond,
        (due, serial, measured) -> {
          String target =
              Stream.generate(() -> "item=" + Workload.item(random))
                  .limit(20)
                  .collect(
                      Collectors.joining("&", "/v1/items?user=" + Workload.user(random) + "&", ""));
          requests.add(
              CompletableFuture.runAsync(
                  () -> {
                    get(site, target);
                    if (measured) {
                      micros.recordValue((System.nanoTime() - due) / 1_000);
                    }
                  },
                  readers));
        });
    requests.forEach(CompletableFuture::join);
    readers.shutdown();
    Report.latency("/v1/items, %d a second, %s".formatted(perSecond, what), micros);
    return micros;
  }

  /** The blocking client, which takes far less of the shared CPU than {@code HttpClient}. */
  private static void get(Site site, String target) {
    try (InputStream body =
        URI.create("http://127.0.0.1:" + site.api().port() + target).toURL().openStream()) {
      body.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void arrive(int perSecond, Arrival arrival) {
    long start = System.nanoTime();
    for (long serial = 0; serial < WARM_UP.plus(MEASURED).toSeconds() * perSecond; serial++) {
      long due = start + serial * 1_000_000_000 / perSecond;
      while (due - System.nanoTime() > 0) {
        LockSupport.parkNanos(due - System.nanoTime());
      }
      arrival.at(due, serial, due - start >= WARM_UP.toNanos());
    }
  }
}
