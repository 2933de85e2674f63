/**
 * The topics, the loop that follows facts into a store, and the measure of how far it has come. Not
 * part of the supported API.
 */
@NullMarked
package io.tallystream.projection;

import org.jspecify.annotations.NullMarked;
