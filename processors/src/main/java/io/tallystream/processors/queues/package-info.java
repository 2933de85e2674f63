/** Moves the jobs of event-fed queues from Kafka to Redis. Not part of the supported API. */
@NullMarked
package io.tallystream.processors.queues;

import org.jspecify.annotations.NullMarked;
