/** Measures Tallystream on real servers, beside two baselines. Not shipped. */
@NullMarked
package io.tallystream.bench;

import org.jspecify.annotations.NullMarked;
