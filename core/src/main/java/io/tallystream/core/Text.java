package io.tallystream.core;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

/** Puts users' text into messages and log lines. Not part of the supported API. */
public final class Text {
  private static final int SHOWN = 80;

  private Text() {}

  /** The text in quotes, on one line, with control characters escaped, and cut short if long. */
  public static String quote(String text) {
    String shown =
        text.codePointCount(0, text.length()) > SHOWN
            ? text.substring(0, text.offsetByCodePoints(0, SHOWN)) + "..."
            : text;
    return '"' + String.valueOf(JsonStringEncoder.getInstance().quoteAsString(shown)) + '"';
  }
}
