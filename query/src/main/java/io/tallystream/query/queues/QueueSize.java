package io.tallystream.query.queues;

/**
 * How many jobs a queue has in Redis.
 *
 * @param waiting ready to be taken
 * @param taken lent to workers, or sitting out the delay of a {@link JobQueue#nack}
 * @param dead out of attempts
 */
public record QueueSize(long waiting, long taken, long dead) {}
