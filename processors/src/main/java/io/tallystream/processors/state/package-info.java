/** A shard's facts, and what the families share to change them. */
@NullMarked
package io.tallystream.processors.state;

import org.jspecify.annotations.NullMarked;
