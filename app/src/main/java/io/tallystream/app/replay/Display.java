package io.tallystream.app.replay;

import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import me.tongfei.progressbar.DelegatingProgressBarConsumer;
import me.tongfei.progressbar.ProgressBar;
import me.tongfei.progressbar.ProgressBarBuilder;
import me.tongfei.progressbar.ProgressBarStyle;
import org.jline.terminal.impl.exec.ExecTerminalProvider;
import org.jline.terminal.spi.SystemStream;
import org.jspecify.annotations.Nullable;

/** Shows messages and how far a replay has come: as a bar on a terminal, or else in plain lines. */
final class Display implements AutoCloseable {
  private static final Duration BETWEEN_LINES = Duration.ofSeconds(5);
  private static final Duration BETWEEN_FRAMES = Duration.ofMillis(200);
  private static final String ERASE_LINE = "\r\033[K";
  private static final int WIDTH = 79;

  enum Style {
    BAR,
    LINES
  }

  private final PrintWriter out;
  private final Style style;
  private final @Nullable ProgressBar bar;
  private final long totalBytes;
  private final long interval;
  private final long start = System.nanoTime();
  private long shown = start;

  /** With {@code totalBytes} of -1, as for a pipe, the time left is unknown. */
  Display(PrintWriter out, Style style, long totalBytes) {
    this.out = out;
    this.style = style;
    this.totalBytes = totalBytes;
    interval = (style == Style.LINES ? BETWEEN_LINES : BETWEEN_FRAMES).toNanos();
    bar =
        style == Style.LINES
            ? null
            : new ProgressBarBuilder()
                .setInitialMax(totalBytes)
                .setUnit(" kB", 1000)
                .setStyle(ProgressBarStyle.ASCII)
                .setUpdateIntervalMillis((int) BETWEEN_FRAMES.toMillis())
                .continuousUpdate()
                .setConsumer(new DelegatingProgressBarConsumer(this::draw, WIDTH))
                .build();
  }

  /** Unlike {@code System.console()}, this is right while standard input is a pipe. */
  static boolean isTerminal(SystemStream stream) {
    return !"dumb".equals(System.getenv("TERM"))
        && new ExecTerminalProvider().isSystemStream(stream);
  }

  void advance(long bytes, long rows) {
    long now = System.nanoTime();
    if (now - shown < interval) {
      return;
    }
    shown = now;
    double seconds = (now - start) / 1e9;
    String rate = String.format(Locale.ROOT, "%,.0f rows/s", rows / seconds);
    if (bar != null) {
      bar.stepTo(bytes).setExtraMessage(rate);
    } else if (totalBytes > 0 && bytes > 0 && bytes <= totalBytes) {
      double left = seconds * (totalBytes - bytes) / bytes;
      say(
          String.format(
              Locale.ROOT,
              "%,d rows, %s, %d%%, %.0f s left",
              rows,
              rate,
              100 * bytes / totalBytes,
              left));
    } else {
      say(String.format(Locale.ROOT, "%,d rows, %s", rows, rate));
    }
  }

  synchronized void say(String message) {
    draw("");
    out.println(message);
  }

  @Override
  public void close() {
    if (bar != null) {
      bar.close();
    }
    draw("");
  }

  private synchronized void draw(String line) {
    if (style == Style.BAR) {
      out.print(ERASE_LINE + line);
      out.flush();
    }
  }
}
