/** Items' counts, and the items with the highest. */
@NullMarked
package io.tallystream.query.items;

import org.jspecify.annotations.NullMarked;
