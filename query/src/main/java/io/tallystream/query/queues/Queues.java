package io.tallystream.query.queues;

import io.tallystream.core.Namespace;
import io.tallystream.query.internal.Leases;
import io.tallystream.query.internal.Redis;

/**
 * The work queues in one Redis. Safe for many threads; an application needs only one.
 *
 * <pre>{@code
 * JobQueue emails = queues.named("emails");
 * emails.push("welcome ada");
 *
 * Optional<Job> job = emails.take(Duration.ofSeconds(30), Duration.ofSeconds(5));
 * if (job.isPresent()) {
 *   send(job.get().body());
 *   emails.ack(job.get().receipt());
 * }
 * }</pre>
 */
public final class Queues implements AutoCloseable {
  private final Redis redis;
  private final Namespace namespace;
  private final Takers takers;

  private Queues(Redis redis, Namespace namespace) {
    this.redis = redis;
    this.namespace = namespace;
    takers = new Takers(redis, namespace);
  }

  /** The queues of the namespace {@code tally}, on the Redis that {@code uri} names. */
  public static Queues open(String uri) {
    return open(uri, Namespace.DEFAULT);
  }

  /** The queues of another namespace. */
  public static Queues open(String uri, Namespace namespace) {
    return new Queues(Redis.open(uri), namespace);
  }

  /**
   * The queue of this name, which is any text of up to 512 bytes. A queue needs no creating, and an
   * empty one takes no room in Redis.
   */
  public JobQueue named(String name) {
    var script = new QueueScript(redis, namespace, Leases.checkName(name));
    return new JobQueue(script, takers, JobQueue.DEFAULT_ATTEMPTS);
  }

  /** Ends every waiting take with no job, and disconnects. */
  @Override
  public void close() {
    takers.close();
    redis.close();
  }
}
