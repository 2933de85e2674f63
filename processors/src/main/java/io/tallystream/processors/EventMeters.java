package io.tallystream.processors;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.tallystream.core.EventType;
import io.tallystream.processors.state.Effect;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** Counts this process's work, so a transaction that is tried again counts again. */
final class EventMeters {
  private final Map<EventType, Counter> events = new EnumMap<>(EventType.class);
  private final Map<EventType, Counter> duplicates = new EnumMap<>(EventType.class);

  EventMeters(MeterRegistry registry) {
    for (EventType type : EventType.values()) {
      events.put(type, registry.counter("tally.events", "type", type.label()));
      duplicates.put(type, registry.counter("tally.duplicates", "type", type.label()));
    }
  }

  void count(EventType type, Effect effect) {
    Objects.requireNonNull(events.get(type)).increment();
    if (effect == Effect.NONE) {
      Objects.requireNonNull(duplicates.get(type)).increment();
    }
  }
}
