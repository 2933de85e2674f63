package io.tallystream.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.zip.CRC32;

/** What is fixed when a namespace first starts: how many shards it has, and where its days end. */
public record Layout(int shards, ZoneId zone) {
  /** The version of everything that is stored, in Kafka, local state, Redis and MySQL. */
  public static final int FORMAT = 1;

  /** The most shards that a namespace can have. */
  public static final int MAX_SHARDS = 1024;

  /** Eight shards, with days in UTC. */
  public static final Layout DEFAULT = new Layout(8, ZoneId.of("UTC"));

  /** Refuses a shard count out of range. */
  public Layout {
    if (shards < 1 || shards > MAX_SHARDS) {
      throw new TallyException("shards must be from 1 to " + MAX_SHARDS + ", not " + shards);
    }
  }

  /** The CRC-32 of an id's UTF-8, unsigned. */
  public static long crc32(String id) {
    var crc = new CRC32();
    crc.update(id.getBytes(UTF_8));
    return crc.getValue();
  }

  /** The shard of an item, of a channel or, for logins, of a user. */
  public int shardOf(String subject) {
    return (int) (crc32(subject) % shards);
  }

  /** The calendar day on which an epoch millisecond falls. */
  public LocalDate dayOf(long time) {
    return LocalDate.ofInstant(Instant.ofEpochMilli(time), zone);
  }
}
