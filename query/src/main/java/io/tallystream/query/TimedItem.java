package io.tallystream.query;

import java.time.Instant;

/** An item in a user's history, with the time of their latest reaction to it or view of it. */
public record TimedItem(String item, Instant time) {}
