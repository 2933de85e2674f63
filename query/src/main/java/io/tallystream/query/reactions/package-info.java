/** Who likes or saved what. */
@NullMarked
package io.tallystream.query.reactions;

import org.jspecify.annotations.NullMarked;
