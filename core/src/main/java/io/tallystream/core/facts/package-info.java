/**
 * Facts and their bytes. A fact is the current value of one thing, never a change to it, and its
 * key alone says what its tombstone removes. These encodings are a stored format; the classes are
 * not part of the supported API.
 */
@NullMarked
package io.tallystream.core.facts;

import org.jspecify.annotations.NullMarked;
