/** Reads Tallystream's answers from Redis. Start at {@link io.tallystream.query.Tallies}. */
@NullMarked
package io.tallystream.query;

import org.jspecify.annotations.NullMarked;
