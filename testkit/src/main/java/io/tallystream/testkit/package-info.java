/**
 * What tests and benchmarks share: real servers, awkward events, a model of what events mean, and a
 * checker that holds the stores against it. Not part of the supported API.
 */
@NullMarked
package io.tallystream.testkit;

import org.jspecify.annotations.NullMarked;
