/** The {@code replay} command. Not part of the supported API. */
@NullMarked
package io.tallystream.app.replay;

import org.jspecify.annotations.NullMarked;
