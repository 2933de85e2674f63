/** What can be set, and where values come from. Not part of the supported API. */
@NullMarked
package io.tallystream.app.settings;

import org.jspecify.annotations.NullMarked;
