/** How fast, and in how little memory, replay reads logs. */
@NullMarked
package io.tallystream.bench.replay;

import org.jspecify.annotations.NullMarked;
