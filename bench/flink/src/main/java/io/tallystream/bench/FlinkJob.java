package io.tallystream.bench;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.javalin.http.Context;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.core.EventType;
import io.tallystream.core.Input;
import io.tallystream.core.Namespace;
import java.net.URI;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.serialization.AbstractDeserializationSchema;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.api.java.tuple.Tuple6;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.connector.kafka.source.KafkaSource;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.util.Collector;
import redis.clients.jedis.Jedis;
import redis.clients.jedis.Pipeline;

/**
 * The job that a team with Flink would write. State in RocksDB drops copies and events that a later
 * one has overtaken, and what is left goes to Redis in pipelines, as the other baselines send it.
 * It checkpoints every five seconds, and a restart may repeat increments. It does not write to
 * MySQL.
 */
public final class FlinkJob {

  private FlinkJob() {}

  /** Type, user, subject, id, text and time: a tuple, which Flink serializes fastest. */
  public static final class Parsed extends Tuple6<String, String, String, String, String, Long> {
    private static final long serialVersionUID = 1L;
  }

  /** Consumes backlogs of the given sizes. Prints a line when ready, and after each. */
  public static void main(String[] arguments) throws Exception {
    Path folder = Path.of(arguments[0]);
    var settings =
        Configuration.fromMap(
            Map.of(
                "parallelism.default", "1",
                "pipeline.object-reuse", "true",
                "state.backend.type", "rocksdb",
                "state.backend.rocksdb.use-bloom-filter", "true",
                "taskmanager.memory.managed.size", "384m",
                "io.tmp.dirs", folder.toString(),
                "execution.checkpointing.interval", "5s",
                "execution.checkpointing.incremental", "true",
                "execution.checkpointing.dir", folder.resolve("checkpoints").toUri().toString()));
    var source =
        KafkaSource.<Parsed>builder()
            .setBootstrapServers(System.getenv("TALLY_KAFKA"))
            .setTopics(Arrays.stream(Input.values()).map(Namespace.DEFAULT::topic).toList())
            .setStartingOffsets(OffsetsInitializer.earliest())
            .setProperty("isolation.level", "read_committed")
            .setProperty("receive.buffer.bytes", "-1")
            .setValueOnlyDeserializer(new Parse())
            .build();
    var job = StreamExecutionEnvironment.createLocalEnvironment(settings);
    List<Long> backlogs = Arrays.stream(arguments).skip(1).map(Long::valueOf).toList();
    job.fromSource(source, WatermarkStrategy.noWatermarks(), "events")
        .keyBy(event -> event.f2, Types.STRING)
        .process(new Decide())
        .sinkTo(new ToRedis(backlogs));
    job.execute();
  }

  private static final class Parse extends AbstractDeserializationSchema<Parsed> {
    private static final long serialVersionUID = 1L;

    @Override
    public Parsed deserialize(byte[] json) {
      Event event = EventJson.read(json, null, Site.LAYOUT.zone());
      String subject =
          event.item() != null ? event.item() : requireNonNullElse(event.channel(), event.user());
      var parsed = new Parsed();
      parsed.setFields(
          event.type().label(),
          requireNonNullElse(event.user(), ""),
          subject,
          requireNonNullElse(event.id(), ""),
          requireNonNullElse(event.text(), ""),
          requireNonNull(event.time()).toEpochMilli());
      return parsed;
    }
  }

  /** Blanks the type of an event that changes nothing, so that the sink can still count it. */
  private static final class Decide extends KeyedProcessFunction<String, Parsed, Parsed> {
    private static final long serialVersionUID = 1L;

    /** By token or user, twice the latest time, plus one while a like stands. */
    private transient MapState<String, Long> latest;

    @Override
    public void open(OpenContext context) {
      latest =
          getRuntimeContext()
              .getMapState(new MapStateDescriptor<>("latest", Types.STRING, Types.LONG));
    }

    @Override
    public void processElement(Parsed event, Context context, Collector<Parsed> out)
        throws Exception {
      if (!changes(event)) {
        event.f0 = "";
      }
      out.collect(event);
    }

    private boolean changes(Parsed event) throws Exception {
      if (event.f0.equals("login") || event.f0.equals("describe")) {
        return true; // Doing these twice does no harm.
      }
      boolean byToken = event.f0.equals("view") || event.f0.equals("message");
      String key = byToken ? event.f3 : event.f4 + event.f1;
      Long before = latest.get(key);
      long next = 2 * event.f5 + (event.f0.equals("like") ? 1 : 0);
      if (before != null && (byToken || before >= next)) {
        return false;
      }
      latest.put(key, next);
      return event.f0.endsWith("like")
          ? requireNonNullElse(before, 0L) % 2 != next % 2
          : before == null || event.f0.equals("read");
    }
  }

  private record ToRedis(List<Long> backlogs) implements Sink<Parsed> {
    @Override
    public SinkWriter<Parsed> createWriter(WriterInitContext context) {
      var redis = new Jedis(URI.create(System.getenv("TALLY_REDIS")), 60_000);
      Pipeline pipeline = redis.pipelined();
      var writes = new DirectWrites();
      System.out.println("ready");
      return new SinkWriter<>() {
        private final Iterator<Long> sizes = backlogs.iterator();
        private long left = sizes.next();

        @Override
        public void write(Parsed it, Context at) {
          if (!it.f0.isEmpty()) {
            var event =
                new Event(
                    EventType.of(it.f0),
                    it.f1,
                    it.f2,
                    it.f2,
                    it.f3,
                    it.f4,
                    Instant.ofEpochMilli(it.f5));
            writes.add(event, pipeline);
          }
          if (--left % DirectWrites.BATCH == 0) {
            flush(false);
          }
          if (left == 0) {
            System.out.println("done");
            left = sizes.hasNext() ? sizes.next() : 0;
          }
        }

        @Override
        public void flush(boolean end) {
          writes.flush(pipeline);
          pipeline.sync();
        }

        @Override
        public void close() {
          redis.close();
        }
      };
    }
  }
}
