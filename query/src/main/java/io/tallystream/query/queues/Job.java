package io.tallystream.query.queues;

/**
 * A job, lent to a worker until its lease ends.
 *
 * @param body what was pushed; in a queue that events feed, the event as JSON
 * @param receipt stands for this one delivery in {@link JobQueue#ack} and {@link JobQueue#nack}
 * @param attempt 1 on the first delivery
 */
public record Job(String body, String receipt, int attempt) {}
