package io.tallystream.query;

import io.tallystream.core.TallyException;
import org.jspecify.annotations.Nullable;

/** Redis cannot answer now: it is unreachable, failing over, full, or being rebuilt. Try again. */
public class StoreUnavailableException extends TallyException {
  private static final long serialVersionUID = 1L;

  /** Wraps the client's own failure, if there is one. */
  public StoreUnavailableException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
