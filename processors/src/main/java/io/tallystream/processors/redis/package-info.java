/** The Redis projection. */
@NullMarked
package io.tallystream.processors.redis;

import org.jspecify.annotations.NullMarked;
