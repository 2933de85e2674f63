package io.tallystream.query.items;

import io.tallystream.query.internal.Chunks;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Entry;
import io.tallystream.query.internal.Pages;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The exact top over several days, by a threshold algorithm that only reads, in short steps. Hours
 * are taken like days.
 *
 * <p>It takes the shards in the order of their highest scores, and passes over those that have too
 * little. In the others, it reads each day's sorted set from the top, ever deeper. What an item has
 * in the unread parts is at most the sum of the scores at which reading stopped. Once that cannot
 * lift an unseen item into the top, it looks up the seen items that it could still lift, unless
 * reading on is cheaper.
 *
 * <p>A day is read only as far as its sums are above 0. The rest cannot lift an item, and what it
 * takes away is found when the item is looked up.
 */
final class RangeTop {
  private static final int FIRST_DEPTH = 64;
  private static final int ENTRIES_PER_CALL = 2_000;
  private static final int MEMBERS_PER_LOOKUP = 1_000;

  /** A day that may have unread sums above 0. */
  private record Open(String key, Entry last, long unread) {}

  private final Reading reading;
  private final int limit;
  private final Leaders best;

  /** Items whose whole sum is known. One with several of the tags is settled once. */
  private final Set<String> settled = new HashSet<>();

  RangeTop(Reading reading, int limit) {
    this.reading = reading;
    this.limit = limit;
    best = new Leaders(limit);
  }

  /** Each span, a day or an hour, has a sorted set in every shard. */
  List<Entry> find(List<String> spans, List<Tops.Board> boards) {
    for (Tops.Board board : boards) {
      List<List<Entry>> present = Spans.present(reading, spans, board);
      List<Long> most = present.stream().map(RangeTop::most).toList();
      for (int shard :
          reading.shards().stream().sorted(Comparator.comparing(most::get).reversed()).toList()) {
        if (best.couldTake(most.get(shard))) {
          new Search(shard).run(present.get(shard).stream().map(Entry::id).toList());
        }
      }
    }
    return best.toList();
  }

  /** The most that any item of a shard can have. */
  private static long most(List<Entry> peaks) {
    return peaks.stream().mapToLong(peak -> Math.max(0, peak.score())).reduce(0, Sums::add);
  }

  private boolean wouldEnter(long count, String item) {
    return best.wouldTake(new Entry(count, item));
  }

  private final class Search {
    private final int shard;

    /** Sums of what has been read so far. */
    private final Map<String, Long> seen = new HashMap<>();

    /** Sums over the days that came whole in the first read, and so need no look-up. */
    private final Map<String, Long> inShortDays = new HashMap<>();

    private final List<String> longDays = new ArrayList<>();
    private List<Open> open = new ArrayList<>();

    Search(int shard) {
      this.shard = shard;
    }

    void run(List<String> days) {
      int depth = Math.max(FIRST_DEPTH, limit);
      readFirst(days, depth);
      while (true) {
        settle(leaders());
        long slack = open.stream().mapToLong(day -> day.last().score()).reduce(0, Sums::add);
        if (!unseenCouldEnter(slack)) {
          List<String> contenders = contenders(slack).map(Entry::id).toList();
          long lookups = (long) contenders.size() * longDays.size();
          if (open.isEmpty() || lookups <= open.stream().mapToLong(Open::unread).sum()) {
            settle(contenders);
            return;
          }
        }
        for (int read = 0; read < depth && !open.isEmpty(); read += ENTRIES_PER_CALL) {
          readOn(Math.min(depth, ENTRIES_PER_CALL));
        }
        depth *= 2;
      }
    }

    private void readFirst(List<String> days, int count) {
      Iterator<Pages.Slice> slices =
          read(days.stream().map(day -> new Pages.From(day, null)).toList(), count);
      for (String day : days) {
        Pages.Slice slice = slices.next();
        if (slice.total() > count) {
          longDays.add(day);
          keepOpen(new Open(day, slice.entries().get(count - 1), slice.total() - count));
        } else {
          slice.entries().forEach(entry -> inShortDays.merge(entry.id(), entry.score(), Sums::add));
        }
      }
    }

    private void readOn(int count) {
      List<Open> before = open;
      Iterator<Pages.Slice> slices =
          read(before.stream().map(day -> new Pages.From(day.key(), day.last())).toList(), count);
      open = new ArrayList<>();
      for (Open day : before) {
        List<Entry> entries = slices.next().entries();
        if (entries.size() == count) {
          keepOpen(new Open(day.key(), entries.get(count - 1), Math.max(0, day.unread() - count)));
        }
      }
    }

    private void keepOpen(Open day) {
      if (day.last().score() > 0) {
        open.add(day);
      }
    }

    private Iterator<Pages.Slice> read(List<Pages.From> days, int count) {
      List<Pages.Slice> slices = new ArrayList<>();
      for (List<Pages.From> step : Chunks.of(days, ENTRIES_PER_CALL / count)) {
        Pages.each(reading, Map.of(shard, step), count).values().forEach(slices::addAll);
      }
      for (Pages.Slice slice : slices) {
        slice.entries().forEach(entry -> seen.merge(entry.id(), entry.score(), Sums::add));
      }
      return slices.iterator();
    }

    /**
     * To reach the whole slack, an unseen item must tie with the last entry read of every open day.
     * Its id is then below each of theirs, which ends the search even if a million items tie. That
     * does not hold of a slack that has been cut off at the greatest sum.
     */
    private boolean unseenCouldEnter(long slack) {
      return slack == Sums.MAX
          || (!open.isEmpty() && open.stream().allMatch(day -> wouldEnter(slack, day.last().id())));
    }

    private Stream<Entry> contenders(long slack) {
      return seen.entrySet().stream()
          .filter(sum -> wouldEnter(Sums.add(sum.getValue(), slack), sum.getKey()))
          .filter(sum -> !settled.contains(sum.getKey()))
          .map(sum -> new Entry(sum.getValue(), sum.getKey()));
    }

    private List<String> leaders() {
      var leaders = new Leaders(limit);
      contenders(0).forEach(leaders::offer);
      return leaders.toList().stream().map(Entry::id).toList();
    }

    private void settle(List<String> items) {
      settled.addAll(items);
      for (List<String> step : Chunks.of(items, MEMBERS_PER_LOOKUP)) {
        List<Reply> days =
            reading.onShard(
                shard, longDays.stream().map(day -> new Command("ZMSCORE", day, step)).toList());
        for (int i = 0; i < step.size(); i++) {
          long count = inShortDays.getOrDefault(step.get(i), 0L);
          for (Reply day : days) {
            count = Sums.add(count, day.get(i).number());
          }
          best.offer(new Entry(count, step.get(i)));
        }
      }
    }
  }
}
