package io.tallystream.query.activity;

import java.time.LocalDate;
import java.util.List;

/**
 * The users whose first login ever fell in one period.
 *
 * @param retained at index k, how many of them were active k periods later
 */
public record Cohort(LocalDate start, long size, List<Long> retained) {}
