/**
 * Turns other people's logs into events. Not part of the supported API: it needs libraries that
 * this module only declares as optional.
 *
 * <p>A {@link io.tallystream.ingest.replay.Source} gives text, {@code Rows} cuts the text into
 * named cells, {@code RowMapper} makes an event of each row, and {@link
 * io.tallystream.ingest.replay.Replay} drives the three.
 */
@NullMarked
package io.tallystream.ingest.replay;

import org.jspecify.annotations.NullMarked;
