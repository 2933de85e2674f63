package io.tallystream.app.replay;

import io.tallystream.app.Tally;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.Arrays;
import java.util.stream.Stream;

/** One finished {@code tally replay}. */
record Run(int status, String out, String err) {
  static Run replay(Object... arguments) {
    var out = new StringWriter();
    var err = new StringWriter();
    int status =
        Tally.commandLine()
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(
                Stream.concat(Stream.of("replay"), Arrays.stream(arguments).map(String::valueOf))
                    .toArray(String[]::new));
    return new Run(status, out.toString(), err.toString());
  }
}
