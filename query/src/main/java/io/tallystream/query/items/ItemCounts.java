package io.tallystream.query.items;

/**
 * An item's standing likes and favorites, and its views.
 *
 * @param viewers distinct users among the views
 */
public record ItemCounts(String item, long likes, long favorites, long views, long viewers) {}
