package io.tallystream.query.activity;

import java.util.List;
import java.time.LocalDate;
/**
 * The users whose first login ever fell in one period.
 *
 * @param retained at index k, how many of them were active k periods later
 */
public record Cohort(LocalDate start, long size, List<Long> retained) {}
