/** Reliable work queues. Start from {@link io.tallystream.query.queues.Queues}. */
@NullMarked
package io.tallystream.query.queues;

import org.jspecify.annotations.NullMarked;
