package io.tallystream.query.locks;

import io.tallystream.core.Text;
import java.time.Duration;

/** One grant of a lock. Any thread may renew or release it. */
public final class TokenLock implements AutoCloseable {
  private final Locks locks;
  private final String name;
  private final String token;
  private final long fence;

  TokenLock(Locks locks, String name, String token, long fence) {
    this.locks = locks;
    this.name = name;
    this.token = token;
    this.fence = fence;
  }

  /** The secret with which another process can renew or release this grant. */
  public String token() {
    return token;
  }

  /**
   * A number greater than that of every earlier grant of this lock. A holder can stall past its
   * lease without noticing, so have whatever the lock guards refuse a fence lower than the highest
   * that it has seen.
   */
  public long fence() {
    return fence;
  }

  /** Starts the lease anew. False means that it had already ended: stop the work. */
  public boolean renew() {
    return locks.renew(name, token).isPresent();
  }

  /** Like {@link #renew()}, with a new length for this lease and later ones. */
  public boolean renew(Duration lease) {
    return locks.renew(name, token, lease).isPresent();
  }

  /** Frees the lock. False means that the lease had ended, and another may have held it since. */
  public boolean release() {
    return locks.release(name, token);
  }

  /** Frees the lock, if this grant still holds it. */
  @Override
  public void close() {
    release();
  }

  @Override
  public String toString() {
    return "lock " + Text.quote(name) + ", fence " + fence;
  }
}
