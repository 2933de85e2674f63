package io.tallystream.query.items;

import io.tallystream.core.Text;
import io.tallystream.query.internal.JsonStrings;
import io.tallystream.query.internal.Reply;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads an item's hash of votes. Sum, count and values come from one field, so they agree. Not part
 * of the supported API.
 */
public final class StoredVotes {
  private StoredVotes() {}

  /** A name under which only banned users have voted is left out. */
  static Map<String, VoteTotals> byName(Reply hash) {
    Map<String, VoteTotals> all = new TreeMap<>(Text.BYTE_ORDER);
    hash.fields().forEach((name, json) -> all.put(name, votes(json.text())));
    all.values().removeIf(votes -> votes.count() == 0);
    return Collections.unmodifiableMap(all);
  }

  public static Map<String, Long> sums(Map<String, VoteTotals> byName) {
    Map<String, Long> sums = new TreeMap<>(Text.BYTE_ORDER);
    byName.forEach((name, votes) -> sums.put(name, votes.sum()));
    sums.values().removeIf(sum -> sum == 0);
    return Collections.unmodifiableMap(sums);
  }

  /** A user's votes, given their value, or nil, for each name of the hash. */
  static Map<String, Integer> own(Reply hash, Reply values) {
    Map<String, Integer> own = new TreeMap<>(Text.BYTE_ORDER);
    List<Reply> each = values.list();
    for (int i = 0; i < each.size(); i++) {
      if (!each.get(i).isNil()) {
        own.put(hash.get(2 * i).text(), (int) each.get(i).number());
      }
    }
    return Collections.unmodifiableMap(own);
  }

  /** Takes a JSON object of how many votes each value has. */
  public static VoteTotals votes(String json) {
    Map<Integer, Long> values = new TreeMap<>();
    JsonStrings.ofObject(json)
        .forEach((value, count) -> values.put(Integer.valueOf(value), Long.valueOf(count)));
    return new VoteTotals(
        values.entrySet().stream().mapToLong(each -> each.getKey() * each.getValue()).sum(),
        values.values().stream().mapToLong(Long::longValue).sum(),
        Collections.unmodifiableMap(values));
  }
}
