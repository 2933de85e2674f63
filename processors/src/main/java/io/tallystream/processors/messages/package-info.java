/** Messages, retractions and read markers. */
@NullMarked
package io.tallystream.processors.messages;

import org.jspecify.annotations.NullMarked;
