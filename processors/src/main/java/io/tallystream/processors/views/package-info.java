/** Views and viewers. */
@NullMarked
package io.tallystream.processors.views;

import org.jspecify.annotations.NullMarked;
