package io.tallystream.core;

import org.jspecify.annotations.Nullable;

/** A failure whose message is complete: it names the place and the cause, and needs no trace. */
public class TallyException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public TallyException(String message) {
    super(message);
  }

  public TallyException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
