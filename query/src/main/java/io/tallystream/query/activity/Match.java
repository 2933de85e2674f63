package io.tallystream.query.activity;

/** On which days of a range a user must have been active. */
public enum Match {
  /** On at least one. */
  ANY,
  /** On every one. */
  ALL
}
