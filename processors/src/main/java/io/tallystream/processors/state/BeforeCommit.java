package io.tallystream.processors.state;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.streams.processor.StateStore;
import org.apache.kafka.streams.processor.StateStoreContext;
import org.apache.kafka.streams.processor.internals.InternalProcessorContext;
import org.apache.kafka.streams.processor.internals.ProcessorNode;
import org.apache.kafka.streams.processor.internals.RecordCollector;
import org.apache.kafka.streams.state.StoreBuilder;
import org.apache.kafka.streams.state.internals.CacheFlushListener;
import org.apache.kafka.streams.state.internals.CachedStateStore;
import org.jspecify.annotations.Nullable;

/**
 * Runs an action inside each transaction, just before it commits.
 *
 * <p>Kafka Streams has no public hook for this, but it flushes the cache of every store at that
 * moment, so this poses as a cached store that holds nothing. {@link CachedStateStore} is internal
 * to Kafka: if a new version stopped calling it, no fact would be written and every test of the
 * topology would fail.
 *
 * <p>After each task's flush, Kafka Streams waits for the producer. So the first flush runs the
 * actions of all of the thread's tasks that have worked, and their records share one round trip.
 */
public final class BeforeCommit implements StateStore, CachedStateStore<Void, Void> {
  private final String name;
  private Runnable action = () -> {};
  private Set<BeforeCommit> due = new LinkedHashSet<>();
  private @Nullable InternalProcessorContext<?, ?> task;
  private boolean open;
  private boolean running;

  private BeforeCommit(String name) {
    this.name = name;
  }

  public static StoreBuilder<BeforeCommit> named(String name) {
    return new Builder(name);
  }

  /**
   * Sets the action, until the task closes. It may forward, as the processor that calls this, and
   * may run more than once for a commit.
   *
   * @param due shared by all tasks of the thread
   */
  public void run(Runnable action, Set<BeforeCommit> due) {
    this.due = due;
    InternalProcessorContext<?, ?> context = task;
    running = true;
    this.action = context == null ? action : asCurrentNode(context, action);
  }

  /** Notes that the task has worked. */
  public void markDue() {
    due.add(this);
  }

  private static Runnable asCurrentNode(InternalProcessorContext<?, ?> context, Runnable action) {
    ProcessorNode<?, ?, ?, ?> caller = context.currentNode();
    return () -> {
      ProcessorNode<?, ?, ?, ?> before = context.currentNode();
      context.setCurrentNode(caller);
      try {
        action.run();
      } finally {
        context.setCurrentNode(before);
      }
    };
  }

  @Override
  public void flushCache() {
    if (running) {
      markDue();
      List<BeforeCommit> all = List.copyOf(due);
      due.clear();
      all.forEach(each -> each.action.run());
    }
  }

  @Override
  public void clearCache() {
    action = () -> {};
    running = false;
  }

  /**
   * Kafka Streams is about to take the local state for clean. After a failed commit it does that
   * for a task that has written without reading. A producer that has failed refuses to flush, and
   * the task's state is then wiped.
   */
  @Override
  public void commit(Map<TopicPartition, Long> offsets) {
    if (running && task instanceof RecordCollector.Supplier writer) {
      writer.recordCollector().flush();
    }
  }

  @Override
  public boolean setFlushListener(CacheFlushListener<Void, Void> listener, boolean sendOldValues) {
    return false;
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public void init(StateStoreContext context, StateStore root) {
    context.register(root, (key, value) -> {});
    task = context instanceof InternalProcessorContext<?, ?> internal ? internal : null;
    open = true;
  }

  @Override
  public void close() {
    clearCache();
    open = false;
  }

  @Override
  public boolean persistent() {
    return false;
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  private record Builder(@Override String name) implements StoreBuilder<BeforeCommit> {
    @Override
    public BeforeCommit build() {
      return new BeforeCommit(name);
    }

    @Override
    public boolean loggingEnabled() {
      return false;
    }

    @Override
    public Map<String, String> logConfig() {
      return Map.of();
    }

    @Override
    public StoreBuilder<BeforeCommit> withCachingEnabled() {
      return this;
    }

    @Override
    public StoreBuilder<BeforeCommit> withCachingDisabled() {
      return this;
    }

    @Override
    public StoreBuilder<BeforeCommit> withLoggingEnabled(Map<String, String> config) {
      return this;
    }

    @Override
    public StoreBuilder<BeforeCommit> withLoggingDisabled() {
      return this;
    }
  }
}
