package io.tallystream.query.items;

/** An item in a top, with the count that put it there. */
public record Ranked(String item, long count) {}
