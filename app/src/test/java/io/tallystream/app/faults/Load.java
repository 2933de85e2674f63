package io.tallystream.app.faults;

import static io.tallystream.testkit.AwkwardEvents.ZONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import io.tallystream.core.Namespace;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Journal;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.RawProducer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** A stream of awkward events and bad records, which knows what the stores should hold. */
final class Load implements AutoCloseable {
  private static final int BACKLOG = 1_000;
  private static final int PER_TICK = 10;
  private static final int TICK_MILLIS = 50;
  private static final int TICKS_PER_BURST = 20;

  /** Enough for half a minute, so that copies meet. Then they are all sent again. */
  private static final int EVENTS = 4_000;

  private final long seed;
  private final Iterator<Event> events;
  private final List<Event> heldBack = new ArrayList<>();
  private final List<Event> fromOthers = new ArrayList<>();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final RawProducer producer;
  private final Future<?> ticks;
  private Predicate<Event> waits = event -> false;
  private String batch;
  private boolean paused;
  private boolean steady;
  private int dueTicks;

  Load(String kafka, Namespace namespace, long seed, Instant latest) {
    this.seed = seed;
    List<Event> all = AwkwardEvents.generate(seed, EVENTS, latest);
    events = Stream.iterate(0, n -> (n + 1) % all.size()).map(all::get).iterator();
    producer = new RawProducer(kafka, namespace, ZONE, seed);
    sendNext(BACKLOG);
    ticks = timer.scheduleAtFixedRate(this::tick, 0, TICK_MILLIS, MILLISECONDS);
  }

  /** Sends a scenario's own events among the others. */
  synchronized void send(List<Event> more) {
    more.stream().filter(waits).forEach(heldBack::add);
    producer.send(more.stream().filter(waits.negate()).toList());
  }

  /** Notes events that were sent some other way. They must be later than every horizon. */
  synchronized void expect(List<Event> more) {
    fromOthers.addAll(more);
  }

  /**
   * Runs a command that moves a horizon. While view tokens are being closed, erases and old views
   * wait, since for those it matters on which side of the closing they arrive.
   */
  void forget(String scope, LocalDate day, Runnable command) {
    if (scope.equals("view-tokens")) {
      holdBack(waitsFor(day));
      producer.flush();
    }
    command.run();
    synchronized (this) {
      producer.forgot(scope, day);
      release();
    }
  }

  /** Notes that a batch was opened with this event. From now on, half of the stream is in it. */
  synchronized void openBatch(String name, Event first) {
    producer.journal().open(name);
    producer.journal().take(first, name);
    batch = name;
  }

  synchronized void sendInBatch(String name, List<Event> more) {
    producer.sendInBatch(name, more.stream().filter(waits.negate()).toList());
  }

  /**
   * Runs a command that ends the open batch, whose events go on coming. A horizon may have waited
   * for that, so erases and old views wait too, once those under way have been decided.
   */
  void endBatch(Runnable awaitDecided, Runnable command, BiConsumer<Journal, String> note) {
    holdBack(waitsFor(AwkwardEvents.HORIZONS.get(AwkwardEvents.HORIZONS.size() - 1)));
    producer.flush();
    awaitDecided.run();
    command.run();
    synchronized (this) {
      note.accept(producer.journal(), batch);
      batch = null;
      release();
    }
  }

  private static Predicate<Event> waitsFor(LocalDate closing) {
    Model closed = new Model(List.of(), ZONE).forgetting("view-tokens", closing);
    return event -> event.type() == EventType.ERASE || closed.rejects(event);
  }

  private void release() {
    holdBack(event -> false);
    producer.send(heldBack);
    heldBack.clear();
  }

  private synchronized void holdBack(Predicate<Event> which) {
    waits = which;
  }

  /** Stops the stream, and waits until Kafka has all of it. */
  synchronized void pause() {
    paused = true;
    producer.flush();
  }

  synchronized void resume() {
    paused = false;
  }

  /** Keeps transactions open all the time, for a fault to hit. That takes a whole core. */
  synchronized void flowSteadily() {
    steady = true;
  }

  /** Sends as many events, but once a second, as it does at first. */
  synchronized void flowInBursts() {
    steady = false;
  }

  synchronized int sent() {
    return producer.events() + fromOthers.size();
  }

  synchronized Model model() {
    return producer.model().and(fromOthers);
  }

  /** Holds every read route, every row and the count of rejects against what was sent. */
  synchronized void check(Api api, String mysql) {
    assertThat(ticks).as("the load").isNotDone();
    var checker = new Checker(model(), seed);
    checker.checkMysql(mysql);
    checker.checkRedis(api);
    assertThat(api.read("/v1/status").path("rejected").asInt()).isEqualTo(producer.badRecords());
  }

  private synchronized void tick() {
    if (!paused && ++dueTicks >= (steady ? 1 : TICKS_PER_BURST)) {
      int count = dueTicks * PER_TICK;
      dueTicks = 0;
      sendNext(batch == null ? count : count / 2);
      if (batch != null) {
        sendInBatch(batch, Stream.generate(events::next).limit(count / 2).toList());
      }
    }
  }

  /** Sends this many of the awkward events ahead of their time. */
  synchronized void sendNext(int count) {
    send(Stream.generate(events::next).limit(count).toList());
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close();
  }
}
