package io.tallystream.query.activity;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of active users, in no particular order.
 *
 * @param next the cursor of the next page, or null if this is the last
 */
public record ActiveUsers(List<String> users, @Nullable String next) {}
