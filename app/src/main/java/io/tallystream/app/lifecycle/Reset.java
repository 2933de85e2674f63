package io.tallystream.app.lifecycle;

import io.tallystream.app.http.Route;
import io.tallystream.app.servers.Connections;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.TallyException;
import io.tallystream.processors.shard.Parcels;
import io.tallystream.processors.upkeep.Keep;
import io.tallystream.processors.upkeep.Orders;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;

/**
 * {@code POST /v1/test/reset}, for a node that is its namespace's only one. Making topics again
 * would take seconds, and break producers. So the shards remove their facts, the stores follow as
 * they always do, and only what lies outside the facts is deleted by hand.
 */
public final class Reset implements AutoCloseable {
  private static final int SECONDS_PER_STEP = 30;

  private final Settings settings;
  private final Connections servers;
  private final Feeding feeding;
  private final NamespaceKeys keys;
  private final NamespaceTopics topics;
  private volatile long receivedBefore;

  public Reset(Settings settings, Connections servers, Feeding feeding) {
    this.settings = settings;
    this.servers = servers;
    this.feeding = feeding;
    keys = new NamespaceKeys(servers.redis(), servers.kafka().namespace());
    topics = new NamespaceTopics(servers.kafka());
  }

  public Route route() {
    return Route.post(
        "/v1/test/reset",
        exchange -> {
          exchange.requireAdmin("a reset");
          run();
          exchange.reply(Map.of("reset", true));
        });
  }

  /** How many records the input topics had had by the last reset. */
  public long receivedBefore() {
    return receivedBefore;
  }

  private synchronized void run() {
    await(
        servers.decided(),
        "the processors"); // An order would overtake events that are not routed yet.
    Orders orders = servers.orders();
    for (int shard = 0; shard < servers.layout().shards(); shard++) {
      orders.send(shard, Parcels.reset());
    }
    new Keep(settings.keptDays(), servers.layout().zone())
        .horizons(servers.clock().instant())
        .forEach(orders::forget);
    await(servers.progress().shown(), "Redis and MySQL");
    feeding.whileStopped(
        () -> {
          receivedBefore = topics.deleteRecords();
          topics.deleteFeederGroup();
          keys.deleteOutsideShards();
        });
  }

  private static void await(CompletableFuture<Void> step, String what) {
    try {
      step.orTimeout(SECONDS_PER_STEP, TimeUnit.SECONDS).join();
    } catch (CompletionException e) {
      throw new TallyException(
          "the reset is not done: it waited for %s for %d s; try again"
              .formatted(what, SECONDS_PER_STEP),
          e);
    }
  }

  @Override
  public void close() {
    topics.close();
  }
}
