/** What readers and the Redis projection share. Not part of the supported API. */
@NullMarked
package io.tallystream.query.internal;

import org.jspecify.annotations.NullMarked;
