/** The {@code tally} command and the wiring of its roles. Not part of the supported API. */
@NullMarked
package io.tallystream.app;

import org.jspecify.annotations.NullMarked;
