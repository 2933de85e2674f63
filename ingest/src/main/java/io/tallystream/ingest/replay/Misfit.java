package io.tallystream.ingest.replay;

import io.tallystream.core.TallyException;

/** A row fails in a way that points at the flags. A log that starts with only these is refused. */
final class Misfit extends TallyException {
  private static final long serialVersionUID = 1L;

  Misfit(String reason) {
    super(reason);
  }
}
