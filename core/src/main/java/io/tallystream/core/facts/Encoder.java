package io.tallystream.core.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Writes fields one after another. No field's bytes are a prefix of another value's. */
public final class Encoder {
  private byte[] buffer = new byte[64];
  private int size;

  /** A number that is not negative, seven bits to the byte, lowest first. */
  public Encoder number(long value) {
    reserve(10);
    long rest = value;
    for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
      buffer[size++] = (byte) (rest | 0x80);
    }
    buffer[size++] = (byte) rest;
    return this;
  }

  /** A number in {@code width} bytes, highest first, so that keys sort by it. */
  public Encoder sortable(long value, int width) {
    reserve(width);
    for (int shift = 8 * (width - 1); shift >= 0; shift -= 8) {
      buffer[size++] = (byte) (value >>> shift);
    }
    return this;
  }

  public Encoder day(LocalDate day) {
    return sortable(day.toEpochDay(), 3);
  }

  /** Text after its length. Null is written as empty text, which no id is. */
  public Encoder text(@Nullable String text) {
    return text == null ? number(0) : bytes(text.getBytes(UTF_8));
  }

  public Encoder bytes(byte[] bytes) {
    number(bytes.length);
    reserve(bytes.length);
    System.arraycopy(bytes, 0, buffer, size, bytes.length);
    size += bytes.length;
    return this;
  }

  public byte[] toBytes() {
    return Arrays.copyOf(buffer, size);
  }

  private void reserve(int more) {
    if (size + more > buffer.length) {
      buffer = Arrays.copyOf(buffer, 2 * (size + more));
    }
  }
}
