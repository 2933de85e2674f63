package io.tallystream.app.faults;

import static io.tallystream.testkit.AwkwardEvents.ZONE;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.Namespace;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Model;
import io.tallystream.testkit.RawProducer;
import io.tallystream.testkit.Seed;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.Stream;

/** A steady stream of awkward events and bad records, which knows what the stores should hold. */
final class Load implements AutoCloseable {
  private static final int BACKLOG = 1_000;
  private static final int PER_TICK = 10;
  private static final int TICK_MILLIS = 50;

  /** Enough for a quarter of an hour. */
  private static final List<Event> EVENTS = AwkwardEvents.generate(Seed.VALUE, 140_000);

  private final Iterator<Event> events = EVENTS.iterator();
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final RawProducer producer;
  private final Future<?> ticks;
  private boolean paused;

  Load(String kafka, Namespace namespace) {
    producer = new RawProducer(kafka, namespace, ZONE, Seed.VALUE);
    sendNext(BACKLOG);
    ticks = timer.scheduleAtFixedRate(this::tick, 0, TICK_MILLIS, MILLISECONDS);
  }

  /** Sends a scenario's own events among the others. */
  synchronized void send(List<Event> more) {
    producer.send(more);
  }

  /** Stops the stream, and waits until Kafka has all of it. */
  synchronized void pause() {
    paused = true;
    producer.flush();
  }

  synchronized void resume() {
    paused = false;
  }

  synchronized int sent() {
    return producer.events();
  }

  synchronized Model model() {
    return producer.model();
  }

  /** Holds every read route, every row and the count of rejects against what was sent. */
  synchronized void check(Api api, String mysql) {
    assertThat(ticks).as("the load").isNotDone();
    var checker = new Checker(producer.model(), Seed.VALUE);
    checker.checkMysql(mysql);
    checker.checkRedis(api);
    assertThat(api.read("/v1/status").path("rejected").asInt()).isEqualTo(producer.badRecords());
  }

  private synchronized void tick() {
    if (!paused) {
      sendNext(PER_TICK);
    }
  }

  private void sendNext(int count) {
    producer.send(Stream.generate(events::next).limit(count).toList());
  }

  @Override
  public void close() {
    timer.shutdownNow();
    producer.close();
  }
}
