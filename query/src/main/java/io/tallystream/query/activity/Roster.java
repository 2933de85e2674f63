package io.tallystream.query.activity;

import io.tallystream.query.Paging;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Entry;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.ShardKeys;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Lists active users by shard and number. Numbers are never reused, so a cursor keeps its place.
 */
final class Roster {
  private record Member(int shard, long number) {}

  private Roster() {}

  static ActiveUsers page(Reading reading, List<LocalDate> days, Match match, Paging paging) {
    List<Member> found = find(reading, days, match, start(paging), paging.limit() + 1);
    Map<Integer, List<Command>> lookups = new TreeMap<>();
    for (Member member : found.subList(0, Math.min(found.size(), paging.limit()))) {
      String key = reading.keys(member.shard).userIds(member.number);
      lookups
          .computeIfAbsent(member.shard, shard -> new ArrayList<>())
          .add(Command.of("HGET", key, Long.toString(member.number)));
    }
    List<String> users =
        lookups.entrySet().stream()
            .flatMap(shard -> reading.onShard(shard.getKey(), shard.getValue()).stream())
            .filter(name -> !name.isNil()) // Erased a moment ago.
            .map(Reply::text)
            .toList();
    if (found.size() <= paging.limit()) {
      return new ActiveUsers(users, null);
    }
    Member next = found.get(paging.limit());
    return new ActiveUsers(users, new Entry(next.number, "shard " + next.shard).toCursor());
  }

  private static Member start(Paging paging) {
    String cursor = paging.cursor();
    if (cursor == null) {
      return new Member(0, 0);
    }
    Entry entry = Entry.ofCursor(cursor);
    if (!entry.id().matches("shard [0-9]{1,4}")) {
      throw Entry.badCursor(cursor);
    }
    return new Member(Integer.parseInt(entry.id().substring("shard ".length())), entry.score());
  }

  private static List<Member> find(
      Reading reading, List<LocalDate> days, Match match, Member start, int count) {
    List<Member> found = new ArrayList<>();
    for (Census census : Census.take(reading, days).stream().skip(start.shard).toList()) {
      var bitmaps = new Bitmaps(reading, census.shard(), match);
      long from = census.shard() == start.shard ? start.number : 0;
      for (long block = from / ShardKeys.BLOCK_USERS;
          block < census.blocks() && found.size() < count;
          block++) {
        long base = block * ShardKeys.BLOCK_USERS;
        bitmaps.users(census.activeKeys(days, match, block)).stream()
            .filter(bit -> base + bit >= from)
            .limit(count - found.size())
            .forEach(bit -> found.add(new Member(census.shard(), base + bit)));
      }
    }
    return found;
  }
}
