/** Likes and favorites. */
@NullMarked
package io.tallystream.processors.reactions;

import org.jspecify.annotations.NullMarked;
