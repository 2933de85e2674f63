package io.tallystream.app.settings;

/** A part of the work, which any number of processes may share. */
public enum Role {
  /** The topology, the Redis projection and the queue feeder. */
  PROCESSORS,
  /** The MySQL projection. */
  SINK,
  /** The HTTP routes and the dashboard. */
  API
}
