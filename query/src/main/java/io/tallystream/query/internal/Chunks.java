package io.tallystream.query.internal;

import java.util.ArrayList;
import java.util.List;

/** Cuts work into steps that are short enough not to hold Redis up. */
public final class Chunks {
  private Chunks() {}

  public static <T> List<List<T>> of(List<T> all, int size) {
    List<List<T>> chunks = new ArrayList<>();
    for (int from = 0; from < all.size(); from += size) {
      chunks.add(all.subList(from, Math.min(all.size(), from + size)));
    }
    return chunks;
  }
}
