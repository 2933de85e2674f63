/** The producer library. Start at {@link io.tallystream.ingest.Publisher}. */
@NullMarked
package io.tallystream.ingest;

import org.jspecify.annotations.NullMarked;
