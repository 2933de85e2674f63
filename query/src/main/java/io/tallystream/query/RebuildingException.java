package io.tallystream.query;

/** A shard is being filled from Kafka, so its answers would be too low. Try again shortly. */
public final class RebuildingException extends StoreUnavailableException {
  private static final long serialVersionUID = 1L;

  /** Takes a message that names the shard. */
  public RebuildingException(String message) {
    super(message, null);
  }
}
