package io.tallystream.query;

import io.tallystream.core.TallyException;

/** An argument is malformed or past a limit, which the message names. Trying again cannot help. */
public final class InvalidQueryException extends TallyException {
  private static final long serialVersionUID = 1L;

  /** Takes a message that names the argument and the rule. */
  public InvalidQueryException(String message) {
    super(message);
  }
}
