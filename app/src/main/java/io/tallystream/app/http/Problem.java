package io.tallystream.app.http;

import io.tallystream.core.TallyException;

/** Ends a request with this status and an RFC 9457 body. */
final class Problem extends TallyException {
  private static final long serialVersionUID = 1L;

  private final int status;

  Problem(int status, String detail) {
    super(detail);
    this.status = status;
  }

  int status() {
    return status;
  }
}
