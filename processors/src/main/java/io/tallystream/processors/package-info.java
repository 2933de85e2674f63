/**
 * The Kafka Streams topology, which alone decides what an event changes. Not part of the supported
 * API.
 */
@NullMarked
package io.tallystream.processors;

import org.jspecify.annotations.NullMarked;
