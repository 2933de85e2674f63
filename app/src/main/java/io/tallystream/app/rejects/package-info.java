/** Prints rejected records so that they can be corrected and replayed. */
@NullMarked
package io.tallystream.app.rejects;

import org.jspecify.annotations.NullMarked;
