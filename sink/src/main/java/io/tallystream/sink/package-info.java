/** Shows facts as rows in MySQL or MariaDB. Only StaleFeeds is part of the supported API. */
@NullMarked
package io.tallystream.sink;

import org.jspecify.annotations.NullMarked;
