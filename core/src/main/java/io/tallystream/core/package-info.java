/** The words that every module shares: events, shards and names. */
@NullMarked
package io.tallystream.core;

import org.jspecify.annotations.NullMarked;
