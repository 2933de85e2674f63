package io.tallystream.app;

import io.tallystream.app.http.EventRoutes;
import io.tallystream.app.http.Idempotency;
import io.tallystream.app.http.LockRoutes;
import io.tallystream.app.http.OpenApi;
import io.tallystream.app.http.QueueRoutes;
import io.tallystream.app.http.ReadRoutes;
import io.tallystream.app.http.RejectRoutes;
import io.tallystream.app.http.Route;
import io.tallystream.app.http.StatusRoutes;
import io.tallystream.app.lifecycle.Reset;
import io.tallystream.app.monitor.Dashboard;
import io.tallystream.app.monitor.Metrics;
import io.tallystream.app.monitor.Survey;
import io.tallystream.app.monitor.Vitals;
import io.tallystream.app.servers.Connections;
import io.tallystream.app.servers.Teardown;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.ingest.Publisher;
import io.tallystream.projection.progress.Progress;
import io.tallystream.query.Tallies;
import io.tallystream.query.internal.RedisProgress;
import io.tallystream.query.internal.Shards;
import io.tallystream.query.locks.Locks;
import io.tallystream.query.queues.Queues;
import io.tallystream.sink.StaleFeeds;
import io.tallystream.topics.Rejects;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.producer.ProducerConfig;

/** Wires the api role: opens the libraries that its routes stand on, and leaves them to close. */
record ApiRoutes(
    Settings settings, Connections connections, Teardown teardown, Optional<Reset> reset) {
  List<Route> all(Metrics metrics) {
    String redis = settings.get(Setting.REDIS);
    Tallies tallies = teardown.add(Tallies.open(redis, namespace()));
    Optional<StaleFeeds> staleFeeds =
        settings
            .find(Setting.MYSQL)
            .map(mysql -> teardown.add(StaleFeeds.open(redis, mysql, namespace())));
    Locks locks = teardown.add(Locks.open(redis, namespace()));
    Queues queues = teardown.add(Queues.open(redis, namespace()));
    Rejects rejects = teardown.add(new Rejects(connections.kafka()));
    Admin admin = connections.kafka().admin();
    AutoCloseable atOnce = () -> admin.close(Duration.ZERO);
    teardown.add(atOnce);
    var survey =
        new Survey(
            connections.kafka(),
            connections.progress(),
            new Shards(connections.redis(), namespace()),
            () -> reset.map(Reset::receivedBefore).orElse(0L));
    return Stream.of(
            new ReadRoutes(tallies, staleFeeds).routes(),
            events(locks).routes(),
            new LockRoutes(locks).routes(),
            new QueueRoutes(queues).routes(),
            new RejectRoutes(rejects).routes(),
            new StatusRoutes(
                    () -> survey.next().thenApply(Survey.Result::reply), tallies::checkReady)
                .routes(),
            Dashboard.routes(),
            reset.map(Reset::route).stream().toList(),
            List.of(
                StatusRoutes.readinessForWrites(connections.kafka(), admin),
                metrics.route(vitals(queues)),
                OpenApi.route()))
        .flatMap(List::stream)
        .toList();
  }

  private EventRoutes events(Locks locks) {
    Layout layout = connections.layout();
    Publisher publisher =
        teardown.add(
            Publisher.builder(settings.get(Setting.KAFKA))
                .namespace(namespace().name())
                .settings(Map.of(ProducerConfig.LINGER_MS_CONFIG, 1)) // Somebody waits for each.
                .settings(settings.kafkaClient())
                .clock(connections.clock())
                .readsFrom(new RedisProgress(connections.redis(), namespace()))
                .build());
    Progress ofRedis =
        teardown.add(new Progress(connections.kafka(), layout, List.of(connections.redisStore())));
    var idempotency = new Idempotency(connections.redis(), namespace(), locks);
    return new EventRoutes(
        publisher, ofRedis, layout.zone(), connections.format(), connections.clock(), idempotency);
  }

  private Vitals vitals(Queues queues) {
    return teardown.add(
        new Vitals(
            connections.kafka(),
            connections.progress(),
            connections.stores(),
            new Shards(connections.redis(), connections.kafka().namespace()),
            queues,
            settings.topicPlan().queues()));
  }

  private Namespace namespace() {
    return settings.get(Setting.NAMESPACE);
  }
}
