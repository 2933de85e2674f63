package io.tallystream.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.Namespace;
import io.tallystream.topics.Kafka;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.Consumer;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;
import redis.clients.jedis.params.SetParams;

/** The consumers that people write in place of Tallystream. Neither writes to MySQL. */
enum Baseline {
  /**
   * Each poll is merged into one pipeline. A duplicate counts twice, and the last event to arrive
   * wins.
   */
  PIPELINED {
    @Override
    void handle(List<Event> events, DirectWrites writes, Jedis redis) {
      try (Pipeline pipeline = redis.pipelined()) {
        events.forEach(event -> writes.add(event, pipeline));
        writes.flush(pipeline);
      }
    }
  },

  /**
   * Four round trips an event: take the subject's token lock, ask whether the id is known, send all
   * writes in one pipeline, release the lock if it is still ours.
   */
  LOCK_PER_EVENT {
    @Override
    void handle(List<Event> events, DirectWrites writes, Jedis redis) {
      String release = redis.scriptLoad(RELEASE);
      for (Event event : events) {
        String subject =
            Stream.of(event.item(), event.channel(), event.user())
                .filter(Objects::nonNull)
                .findFirst()
                .orElseThrow();
        String lock = "lock:" + subject;
        String token = UUID.randomUUID().toString();
        while (redis.set(lock, token, SetParams.setParams().nx().px(5_000)) == null) {
          Thread.onSpinWait();
        }
        String id = requireNonNullElse(event.id(), "");
        if (!redis.sismember("seen:" + subject, id)) {
          try (Pipeline pipeline = redis.pipelined()) {
            writes.add(event, pipeline);
            writes.flush(pipeline);
            pipeline.sadd("seen:" + subject, id);
          }
        }
        redis.evalsha(release, 1, lock, token);
      }
    }
  };

  private static final String RELEASE =
      "if redis.call('GET', KEYS[1]) == ARGV[1] then redis.call('DEL', KEYS[1]) end";

  abstract void handle(List<Event> events, DirectWrites writes, Jedis redis);

  /** Consumes backlogs of the given sizes. Prints a line when ready, and after each. */
  public static void main(String[] arguments) throws IOException {
    Baseline baseline = valueOf(arguments[0]);
    Kafka kafka = Kafka.at(requireNonNull(System.getenv("TALLY_KAFKA")), Namespace.DEFAULT);
    var writes = new DirectWrites();
    Map<String, Object> settings =
        Map.of(
            "group.id",
            "baseline",
            "auto.offset.reset",
            "earliest",
            "enable.auto.commit",
            true,
            "max.poll.records",
            DirectWrites.BATCH,
            "receive.buffer.bytes",
            -1);
    try (Consumer<byte[], byte[]> consumer = kafka.consumer(settings);
        var redis = new Jedis(URI.create(System.getenv("TALLY_REDIS")), 60_000)) {
      consumer.subscribe(kafka.inputTopics());
      while (consumer.assignment().isEmpty()) {
        consumer.poll(Duration.ofMillis(100));
      }
      System.out.println("ready");
      for (String backlog : List.of(arguments).subList(1, arguments.length)) {
        for (long left = Long.parseLong(backlog); left > 0; ) {
          List<Event> events = new ArrayList<>();
          consumer
              .poll(Duration.ofMillis(100))
              .forEach(
                  record -> events.add(EventJson.read(record.value(), null, Site.LAYOUT.zone())));
          baseline.handle(events, writes, redis);
          left -= events.size();
        }
        System.out.println("done");
      }
      System.in.read(); // Stays, so that its CPU time can be read.
    }
  }
}
