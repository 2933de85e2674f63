package io.tallystream.projection;

import java.time.Duration;

/** A shard's batch is written when it has {@code size} facts or has waited for {@code interval}. */
public record Batching(int size, Duration interval) {}
