package io.tallystream.query;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a list that runs newest first, and among equal times by id in descending byte order.
 *
 * @param total the length of the whole list
 * @param next the cursor of the next page, or null if this is the last
 */
public record Page<T>(List<T> entries, long total, @Nullable String next) {}
