/** Logins, as days on which users were active. */
@NullMarked
package io.tallystream.processors.activity;

import org.jspecify.annotations.NullMarked;
