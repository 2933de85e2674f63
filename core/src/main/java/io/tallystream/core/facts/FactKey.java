package io.tallystream.core.facts;

/**
 * Names one thing that has a current value.
 *
 * @param <V> the value
 */
public interface FactKey<V> {
  /** The type's tag, then the fields. Where there is a user, they come first, for erasing. */
  byte[] encode();

  Codec<V> codec();
}
