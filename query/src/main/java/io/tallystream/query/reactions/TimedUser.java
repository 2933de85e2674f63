package io.tallystream.query.reactions;

import java.time.Instant;

/** A user whose reaction to an item stands, with the time of their latest event. */
public record TimedUser(String user, Instant time) {}
