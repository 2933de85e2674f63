package io.tallystream.query.activity;

import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.ShardKeys;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Counts cohorts block by block. Redis hands over each bitmap once; the pairing happens here. */
final class Retention {
  private Retention() {}

  static List<Cohort> of(Reading reading, List<List<LocalDate>> periods) {
    long[][] retained = new long[periods.size()][];
    Arrays.setAll(retained, cohort -> new long[periods.size() - cohort]);
    for (Census census : Census.take(reading, periods.stream().flatMap(List::stream).toList())) {
      var bitmaps = new Bitmaps(reading, census.shard(), Match.ANY);
      for (long block : LongStream.range(0, census.blocks()).toArray()) {
        List<BitSet> joined =
            bitmaps.usersOfEach(
                periods.stream().map(days -> census.firstKeys(days, block)).toList());
        // Numbers are given out in order of arrival, so most blocks hold nobody of these cohorts.
        if (!joined.stream().allMatch(BitSet::isEmpty)) {
          List<List<String>> active =
              periods.stream().map(days -> census.activeKeys(days, Match.ANY, block)).toList();
          count(joined, bitmaps.usersOfEach(active), retained);
        }
      }
    }
    return IntStream.range(0, periods.size())
        .mapToObj(
            i ->
                new Cohort(
                    periods.get(i).get(0),
                    retained[i][0],
                    Arrays.stream(retained[i]).boxed().toList()))
        .toList();
  }

  private static void count(List<BitSet> joined, List<BitSet> active, long[][] retained) {
    int[] cohortOf = new int[ShardKeys.BLOCK_USERS];
    Arrays.fill(cohortOf, -1);
    for (int period = 0; period < joined.size(); period++) {
      for (int user : joined.get(period).stream().toArray()) {
        cohortOf[user] = period;
      }
      for (int user : active.get(period).stream().toArray()) {
        if (cohortOf[user] >= 0) {
          retained[cohortOf[user]][period - cohortOf[user]]++;
        }
      }
    }
  }
}
