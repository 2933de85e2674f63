package io.tallystream.core;

/** An event breaks a rule. The message names the field and the rule. */
public final class InvalidEventException extends TallyException {
  private static final long serialVersionUID = 1L;

  public InvalidEventException(String reason) {
    super(reason);
  }
}
