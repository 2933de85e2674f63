/** Token locks with leases and fences. Start from {@link io.tallystream.query.locks.Locks}. */
@NullMarked
package io.tallystream.query.locks;

import org.jspecify.annotations.NullMarked;
