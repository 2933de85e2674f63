/** Metrics and the dashboard. Not part of the supported API. */
@NullMarked
package io.tallystream.app.monitor;

import org.jspecify.annotations.NullMarked;
