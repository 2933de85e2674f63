package io.tallystream.query.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.Kind;
import io.tallystream.core.Layout;
import io.tallystream.core.Measure;
import io.tallystream.core.Namespace;
import java.time.LocalDate;

/**
 * The Redis keys of one shard. Applications read them directly, so they never change. The hash tag
 * comes first and an id comes last, so no id can move a key to another slot or pose as another key.
 * Times in scores and values are epoch milliseconds.
 */
public final class ShardKeys {
  /** Users in one bitmap: 8,000 bytes, which with Redis's header just fit an 8 KiB allocation. */
  public static final int BLOCK_USERS = 64_000;

  /** Users in one hash of {@link #userIds}, few enough for Redis's compact encoding. */
  public static final int USERS_PER_PAGE = 100;

  /** Items kept in a user's {@link #viewHistory}. */
  public static final int VIEW_HISTORY = 100;

  private final String prefix;

  public ShardKeys(Namespace namespace, int shard) {
    prefix = namespace + ":{" + shard + "}:";
  }

  /**
   * The pub/sub channel on which each write names, as a JSON array, the message channels that it
   * changed. An empty array means that any may have changed.
   */
  public static String changes(Namespace namespace) {
    return namespace + ":changes";
  }

  /** What every key of this shard, and no other key, starts with. */
  public String prefix() {
    return prefix;
  }

  /** Hash: {@code ready} (1 or 0), {@code shards}, {@code zone}, {@code format} and more. */
  public String checkpoint() {
    return prefix + "checkpoint";
  }

  /** String: the token of the projection that may write this shard. */
  public String lock() {
    return prefix + "lock";
  }

  /** Where a reader's script combines bitmaps. It never outlives the script. */
  public String scratch() {
    return prefix + "scratch";
  }

  /** Hash: {@code likes}, {@code favorites}, {@code views}, {@code viewers}. */
  public String item(String item) {
    return prefix + "item:" + item;
  }

  /** Set of the users whose reaction to the item stands. */
  public String reactors(Kind kind, String item) {
    return prefix + kind.label() + ":users:" + item;
  }

  /** Sorted set of the same users, by time. */
  public String reactorsByTime(Kind kind, String item) {
    return prefix + kind.label() + ":times:" + item;
  }

  /** Sorted set, by time, of this shard's items to which the user's reaction stands. */
  public String history(Kind kind, String user) {
    return prefix + kind.label() + ":history:" + user;
  }

  /** Sorted set, by time, of this shard's items that the user viewed last. */
  public String viewHistory(String user) {
    return prefix + "view:history:" + user;
  }

  /** Sorted set of items by their count for all time, without zeros. */
  public String top(Measure measure) {
    return prefix + "top:" + measure.label();
  }

  /** Sorted set of items by their count on one day, without zeros. */
  public String top(Measure measure, LocalDate day) {
    return top(measure) + ":" + day;
  }

  /** Bitmap: bit b is set if user number {@code block * BLOCK_USERS + b} was active that day. */
  public String active(LocalDate day, long block) {
    return prefix + "active:" + day + ":" + block;
  }

  /** Bitmap like {@link #active}, of the users whose first day it was. */
  public String firstActive(LocalDate day, long block) {
    return prefix + "new:" + day + ":" + block;
  }

  /** Hash from day to the number of active users, without zeros. */
  public String activeByDay() {
    return prefix + "days:active";
  }

  /** Hash from day to the number of users whose first day it was, without zeros. */
  public String firstActiveByDay() {
    return prefix + "days:new";
  }

  /** Hash whose field {@code count} is how many user numbers, from 0, have been given out. */
  public String users() {
    return prefix + "users";
  }

  /** Hash from user to number: the one of 16,384 such hashes that holds {@code user}. */
  public String userNumbers(String user) {
    return prefix + "users:numbers:" + (Layout.crc32(user) >>> 18);
  }

  /** Hash from number to user: the one that holds {@code number}. */
  public String userIds(long number) {
    return prefix + "users:ids:" + number / USERS_PER_PAGE;
  }

  /** Sorted set of a channel's message ids, by time. */
  public String messages(String channel) {
    return prefix + "messages:" + channel;
  }

  /** Hash from message id to a JSON object with {@code user} and {@code text}, where present. */
  public String bodies(String channel) {
    return prefix + "bodies:" + channel;
  }

  /** Sorted set, by time, of the ids of the user's own messages in the channel. */
  public String sent(String user, String channel) {
    return prefix + "sent:" + user.getBytes(UTF_8).length + ":" + user + ":" + channel;
  }

  /** Hash from user to the time up to which they have read the channel. */
  public String markers(String channel) {
    return prefix + "markers:" + channel;
  }
}
