package io.tallystream.processors.shard;

import static java.util.Objects.requireNonNullElse;

import io.tallystream.core.Event;
import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.facts.Encoder;
import io.tallystream.facts.Fact;
import io.tallystream.facts.Scope;
import io.tallystream.facts.store.SortedStore;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Routed;
import io.tallystream.processors.state.Upgraded;
import io.tallystream.processors.upkeep.Export;
import io.tallystream.query.internal.ShardKeys;
import io.tallystream.redis.RedisCells;
import io.tallystream.simulation.MemoryStore;
import io.tallystream.topics.StoredFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** One shard, committed after every call, and the cells of Redis that its facts stand for. */
final class ShardRig implements SortedStore {
  static final Layout LAYOUT = new Layout(1, ZoneOffset.UTC);
  static final Instant NOW = Instant.parse("2024-06-01T12:00:00Z");
  private static final ShardKeys KEYS = new ShardKeys(Namespace.DEFAULT, 0);

  /** How many facts have been written, and how many scans have brought. */
  long written;

  long scanned;
  Runnable afterEachFact = () -> {};

  private final MemoryStore store = new MemoryStore();
  private final Map<List<String>, String> cells = new HashMap<>();
  private final RedisCells mapping =
      new RedisCells(
          KEYS,
          (structure, key, member, value) ->
              cells.compute(List.of(key, member), (cell, old) -> value));
  private Shard shard;

  ShardRig() {
    this(StoredFormat.LATEST);
  }

  ShardRig(int format) {
    restart(LAYOUT);
    if (format >= Upgraded.FORMAT) {
      upgrade();
    }
  }

  void upgrade() {
    shard.upgrade();
    shard.flush();
  }

  static Instant daysAgo(int days) {
    return NOW.minus(Duration.ofDays(days));
  }

  /** Decides the events, and leaves their transaction open. */
  void sendUncommitted(Event... events) {
    shard.take(parcel("", Stream.of(events)), NOW.toEpochMilli(), (event, effect) -> {});
  }

  void restart(Layout layout) {
    shard = new Shard(this, layout, Shard.Limits.oneOf(() -> 1));
  }

  void restartWithHeap(long bytes) {
    shard = new Shard(this, LAYOUT, new Shard.Limits(() -> bytes, 250));
  }

  List<Effect> send(Event... events) {
    return send(Stream.of(events));
  }

  List<Effect> send(Stream<Event> events) {
    return send("", events);
  }

  List<Effect> send(String batch, Stream<Event> events) {
    return take(parcel(batch, events));
  }

  private static byte[] parcel(String batch, Stream<Event> events) {
    Encoder parcel = Parcels.ofMany(batch);
    events.forEach(event -> Routed.of(event, requireNonNullElse(event.id(), "")).write(parcel));
    return parcel.toBytes();
  }

  List<Effect> take(byte[] parcel) {
    List<Effect> effects = new ArrayList<>();
    shard.take(parcel, NOW.toEpochMilli(), (event, effect) -> effects.add(effect));
    shard.flush();
    return effects;
  }

  void forget(Scope scope, int keptDays) {
    take(Parcels.forget(scope, daysAgo(keptDays).truncatedTo(ChronoUnit.DAYS).toEpochMilli()));
  }

  boolean isSweeping() {
    return shard.isSweeping();
  }

  void step() {
    shard.step();
    shard.flush();
  }

  /** Says how many steps that took. */
  int finishSweeps() {
    int steps = 0;
    for (; isSweeping(); steps++) {
      step();
    }
    return steps;
  }

  /** A member of a key, which is named without its prefix. */
  String cell(String key, String member) {
    return cells.get(List.of(KEYS.prefix() + key, member));
  }

  Audit audit() {
    var copy = new MemoryStore();
    copy.putAll(store.withPrefix(new byte[0]).toList());
    return new Audit(copy, new MemoryStore(), LAYOUT);
  }

  List<Audit.Finding> findings() {
    List<Audit.Finding> findings = new ArrayList<>();
    audit().verify(findings::add);
    return findings;
  }

  Stream<Event> export(Export.Only only, Instant time) {
    List<Event> events = new ArrayList<>();
    new Export(LAYOUT, only, "origin", time).from(0, audit(), events::add);
    return events.stream();
  }

  @Override
  public byte[] get(byte[] key) {
    return store.get(key);
  }

  @Override
  public void putAll(List<Fact> facts) {
    store.putAll(facts);
    for (Fact fact : facts) {
      written++;
      mapping.show(fact);
      afterEachFact.run();
    }
  }

  @Override
  public List<Fact> scan(byte[] from, byte[] before, int limit) {
    List<Fact> found = store.scan(from, before, limit);
    scanned += found.size();
    return found;
  }
}
