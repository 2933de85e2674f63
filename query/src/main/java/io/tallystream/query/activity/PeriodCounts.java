package io.tallystream.query.activity;

import java.time.LocalDate;

/**
 * One period of a series.
 *
 * @param active users who logged in during it
 * @param newUsers those of them who had never logged in before
 */
public record PeriodCounts(LocalDate start, long active, long newUsers) {}
