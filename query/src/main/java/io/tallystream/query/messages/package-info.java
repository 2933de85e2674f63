/** Messages and unread badges. */
@NullMarked
package io.tallystream.query.messages;

import org.jspecify.annotations.NullMarked;
