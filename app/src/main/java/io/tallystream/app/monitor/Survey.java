package io.tallystream.app.monitor;

import io.tallystream.app.http.StatusReply;
import io.tallystream.core.Namespace;
import io.tallystream.projection.progress.Progress;
import io.tallystream.projection.progress.Status;
import io.tallystream.projection.progress.Watch;
import io.tallystream.query.internal.Shards;
import io.tallystream.query.internal.StoredBatch;
import io.tallystream.query.internal.StoredHorizons;
import io.tallystream.topics.Kafka;
import io.tallystream.topics.stuck.Stuck;
import io.tallystream.topics.stuck.StuckTransactions;
import io.tallystream.topics.stuck.Unblocker;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.Stream;

/** Gathers what {@code /v1/status} and {@code tally status} show. */
public final class Survey {
  /** Under a backlog a transaction is open for this long. Only an older lag may be a stuck one. */
  private static final Duration SUSPECT = Duration.ofSeconds(5);

  private final Progress progress;
  private final LongSupplier receivedBefore;
  private final Watch<List<Stuck>> stuck;
  private final Namespace namespace;
  private final Watch<StatusReply.LifeCycle> lifeCycle;

  public Survey(Kafka kafka, Progress progress, Shards shards) {
    this(kafka, progress, shards, () -> 0);
  }

  /** Leaves out of {@code received} the records from before a reset. */
  public Survey(Kafka kafka, Progress progress, Shards shards, LongSupplier receivedBefore) {
    this.receivedBefore = receivedBefore;
    stuck = new Watch<>("kafka", heard -> findStuck(kafka));
    this.progress = progress;
    namespace = shards.namespace();
    lifeCycle =
        new Watch<>(
            "redis",
            heard ->
                new StatusReply.LifeCycle(StoredHorizons.read(shards), StoredBatch.open(shards)));
  }

  /** What is surveyed, and the same as it is spelled. */
  public record Result(Status status, StatusReply reply) {
    private Result withProblem(String name, String problem) {
      return new Result(status, reply.withProblem(name, problem));
    }
  }

  public CompletableFuture<Result> next() {
    return progress
        .sample()
        .thenApply(this::sinceReset)
        .thenCombine(
            lifeCycle.next(),
            (status, known) -> new Result(status, StatusReply.of(namespace, status, known.value())))
        .thenCompose(this::namingStuck);
  }

  private Status sinceReset(Status all) {
    Optional<Status.OfKafka> since =
        all.kafka()
            .value()
            .map(
                it ->
                    new Status.OfKafka(
                        Math.max(0, it.received() - receivedBefore.getAsLong()), it.undecided()));
    return new Status(
        all.layout(), all.time(), new Watch.Answer<>(since, all.kafka().problem()), all.stores());
  }

  private CompletableFuture<Result> namingStuck(Result result) {
    if (!mayBeStuck(result.status)) {
      return CompletableFuture.completedFuture(result);
    }
    return stuck
        .next()
        .thenApply(
            answer -> answer.value().filter(found -> !found.isEmpty()).map(Unblocker::advice))
        .thenApply(
            advice -> advice.map(it -> result.withProblem("transactions", it)).orElse(result));
  }

  private static boolean mayBeStuck(Status status) {
    return status.kafka().value().isPresent()
        && Stream.concat(Stream.of(Status.PROCESSORS), status.stores().keySet().stream())
            .flatMap(stage -> status.pressingLag(stage).stream())
            .anyMatch(lag -> lag.age().filter(age -> age.compareTo(SUSPECT) < 0).isEmpty());
  }

  private static List<Stuck> findStuck(Kafka kafka) {
    try (var transactions = new StuckTransactions(kafka)) {
      return transactions.find();
    }
  }
}
