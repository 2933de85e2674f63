package io.tallystream.projection;

import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A store of one shard, which keeps its checkpoint as fields, as the real ones do. */
final class HeapStore implements Store {
  final Map<String, String> fields = new HashMap<>();
  final Map<Fact, Fact> facts = new HashMap<>();
  final List<Integer> batchSizes = new ArrayList<>();
  int mostFacts;
  int mostBatches = Integer.MAX_VALUE;
  Set<FactType<?, ?>> types = Set.of();
  Set<FactType<?, ?>> late = Set.of();

  @Override
  public String name() {
    return "heap";
  }

  @Override
  public Set<FactType<?, ?>> types() {
    return types;
  }

  @Override
  public Set<FactType<?, ?>> typesMappedLate() {
    return late;
  }

  @Override
  public Optional<Checkpoint> checkpoint(int shard) {
    return Checkpoint.of(fields);
  }

  @Override
  public boolean claim(int shard) {
    return true;
  }

  @Override
  public void release(int shard) {}

  @Override
  public Outcome begin(int shard, Checkpoint first) {
    fields.putAll(first.fields());
    return Outcome.DONE;
  }

  @Override
  public Outcome wipe(int shard, Checkpoint expected, Checkpoint next) {
    return write(
        shard,
        expected,
        next,
        facts.keySet().stream().map(fact -> new Fact(fact.key(), null)).toList());
  }

  @Override
  public Outcome write(int shard, Checkpoint expected, Checkpoint next, Collection<Fact> batch) {
    if (!expected.stamp().equals(fields.get("stamp")) || batchSizes.size() >= mostBatches) {
      return Outcome.REFUSED;
    }
    batch.forEach(fact -> facts.compute(fact, (key, old) -> fact.value() == null ? null : fact));
    mostFacts = Math.max(mostFacts, facts.size());
    if (!batch.isEmpty()) {
      batchSizes.add(batch.size());
    }
    return begin(shard, next);
  }

  @Override
  public void dropCheckpoint(int shard) {
    fields.clear();
  }
}
