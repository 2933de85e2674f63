package io.tallystream.query.items;

/** An item as one user sees it: its {@link ItemCounts}, and whether they like it or saved it. */
public record ItemState(
    String item,
    long likes,
    long favorites,
    long views,
    long viewers,
    boolean liked,
    boolean favorited) {}
