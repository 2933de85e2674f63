package io.tallystream.app.settings;

import io.tallystream.core.TallyException;

/** A flag or setting that is unknown, malformed or missing. The process exits with status 2. */
public final class WrongCallException extends TallyException {
  private static final long serialVersionUID = 1L;

  public WrongCallException(String message) {
    super(message);
  }
}
