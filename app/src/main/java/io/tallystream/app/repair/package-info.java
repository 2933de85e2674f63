/** Compares the stores with the facts, and asks the projections to rebuild them. */
@NullMarked
package io.tallystream.app.repair;

import org.jspecify.annotations.NullMarked;
