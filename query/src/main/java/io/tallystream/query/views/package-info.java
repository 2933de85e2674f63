/** What users viewed last. */
@NullMarked
package io.tallystream.query.views;

import org.jspecify.annotations.NullMarked;
