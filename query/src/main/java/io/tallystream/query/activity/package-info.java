/** Active users, retention and streaks. */
@NullMarked
package io.tallystream.query.activity;

import org.jspecify.annotations.NullMarked;
