/**
 * Real Kafka, Redis and MySQL servers on loopback, each a child process that cannot outlive this
 * JVM. Not part of the supported API.
 */
@NullMarked
package io.tallystream.local;

import org.jspecify.annotations.NullMarked;
