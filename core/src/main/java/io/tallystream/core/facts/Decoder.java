package io.tallystream.core.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.time.LocalDate;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads what an {@link Encoder} wrote, in the same order. */
public final class Decoder {
  private final byte[] bytes;
  private int at;

  public Decoder(byte[] bytes) {
    this.bytes = bytes;
  }

  public long number() {
    long value = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[at++];
      value |= (next & 0x7FL) << shift;
      if (next >= 0) {
        return value;
      }
    }
  }

  public long sortable(int width) {
    long value = 0;
    for (int i = 0; i < width; i++) {
      value = (value << 8) | (bytes[at++] & 0xFF);
    }
    return value;
  }

  public LocalDate day() {
    return LocalDate.ofEpochDay(sortable(3));
  }

  public String text() {
    int length = (int) number();
    at += length;
    return new String(bytes, at - length, length, UTF_8);
  }

  public @Nullable String optionalText() {
    String text = text();
    return text.isEmpty() ? null : text;
  }

  public byte[] bytes() {
    int length = (int) number();
    at += length;
    return Arrays.copyOfRange(bytes, at - length, at);
  }
}
