/** The HTTP server and its routes. Not part of the supported API. */
@NullMarked
package io.tallystream.app.http;

import org.jspecify.annotations.NullMarked;
