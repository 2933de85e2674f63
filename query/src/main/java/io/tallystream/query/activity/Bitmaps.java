package io.tallystream.query.activity;

import io.tallystream.query.internal.Chunks;
import io.tallystream.query.internal.Command;
import io.tallystream.query.internal.Reading;
import io.tallystream.query.internal.Reply;
import io.tallystream.query.internal.Script;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;

/**
 * Combines groups of one shard's bitmaps, a bounded number of them in each call: in the server if a
 * read may write there, and otherwise here.
 */
final class Bitmaps {
  private static final Script COMBINE = Script.loadRead(Bitmaps.class, "combine.lua");

  /** A megabyte of bitmaps. */
  private static final int KEYS_PER_CALL = 128;

  private final Reading reading;
  private final int shard;
  private final Match match;

  Bitmaps(Reading reading, int shard, Match match) {
    this.reading = reading;
    this.shard = shard;
    this.match = match;
  }

  /** How many users match in each group. */
  List<Long> counts(List<List<String>> groups) {
    if (!reading.hasScratchKey(shard)
        || groups.stream().anyMatch(group -> group.size() > KEYS_PER_CALL)) {
      return groups.stream().map(group -> (long) users(group).cardinality()).toList();
    }
    return combine("BITCOUNT", groups).stream().map(Reply::number).toList();
  }

  /** Who matches in each group, none of which is longer than a month. */
  List<BitSet> usersOfEach(List<List<String>> groups) {
    if (reading.hasScratchKey(shard)) {
      return combine("GET", groups).stream().map(Bitmaps::bits).toList();
    }
    List<Command> all =
        groups.stream().flatMap(List::stream).map(key -> Command.of("GET", key)).toList();
    Iterator<Reply> bitmaps =
        Chunks.of(all, KEYS_PER_CALL).stream()
            .flatMap(step -> reading.onShard(shard, step).stream())
            .iterator();
    return groups.stream()
        .map(group -> matching(group.stream().map(key -> bits(bitmaps.next())).toList()))
        .toList();
  }

  /** Who matches in one group of any size. */
  BitSet users(List<String> group) {
    return matching(usersOfEach(Chunks.of(group, KEYS_PER_CALL)));
  }

  private BitSet matching(List<BitSet> bitmaps) {
    Iterator<BitSet> parts = bitmaps.iterator();
    BitSet users = parts.hasNext() ? parts.next() : new BitSet();
    parts.forEachRemaining(match == Match.ALL ? users::and : users::or);
    return users;
  }

  private List<Reply> combine(String question, List<List<String>> groups) {
    List<Reply> replies = new ArrayList<>();
    List<List<String>> step = new ArrayList<>();
    int keys = 0;
    for (List<String> group : groups) {
      if (keys + group.size() > KEYS_PER_CALL) {
        replies.addAll(call(question, step));
        step.clear();
        keys = 0;
      }
      step.add(group);
      keys += group.size();
    }
    replies.addAll(call(question, step));
    return replies;
  }

  /** An empty group gets nil. */
  private List<Reply> call(String question, List<List<String>> groups) {
    List<String> keys = new ArrayList<>(List.of(reading.keys(shard).scratch()));
    List<String> arguments = new ArrayList<>(List.of(match == Match.ALL ? "AND" : "OR", question));
    for (List<String> group : groups) {
      if (!group.isEmpty()) {
        keys.addAll(group);
        arguments.add(Integer.toString(group.size()));
      }
    }
    Iterator<Reply> replies =
        keys.size() == 1
            ? Collections.emptyIterator()
            : reading.run(COMBINE, new Reading.Call(shard, keys, arguments)).iterator();
    return groups.stream()
        .map(group -> group.isEmpty() ? new Reply(null) : replies.next())
        .toList();
  }

  /** Redis counts a byte's bits from the highest, and BitSet from the lowest. */
  private static BitSet bits(Reply bitmap) {
    byte[] bytes = bitmap.bytes();
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) (Integer.reverse(bytes[i]) >>> 24);
    }
    return BitSet.valueOf(bytes);
  }
}
