/** What {@code tally demo} sends and shows. Not part of the supported API. */
@NullMarked
package io.tallystream.app.demo;

import org.jspecify.annotations.NullMarked;
