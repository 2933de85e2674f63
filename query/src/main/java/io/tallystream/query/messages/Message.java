package io.tallystream.query.messages;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A message that has not been retracted. One from the system has no {@code user}. */
public record Message(String id, @Nullable String user, @Nullable String text, Instant time) {}
