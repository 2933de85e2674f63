package io.tallystream.ingest.replay;

import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import java.io.FilterReader;
import java.io.IOException;
import java.io.Reader;
import org.jspecify.annotations.Nullable;

/**
 * The elements of JSON arrays, or a run of objects, streamed whatever their line breaks. A syntax
 * error ends the log, since nothing says where the next row starts.
 */
final class JsonDocument implements Rows {
  private final Recorder recorder;
  private final JsonParser json;
  private final JsonCells cells;
  private boolean inArray;
  private long line = 1;

  JsonDocument(Reader text, JsonCells cells) throws IOException {
    this.cells = cells;
    recorder = new Recorder(text);
    json = JsonCells.JSON.createParser(recorder);
  }

  @Override
  public @Nullable Row next() throws IOException {
    try {
      JsonToken token = json.nextToken();
      while (token == (inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
        inArray = !inArray;
        token = json.nextToken();
      }
      if (token == null) {
        return null;
      }
      JsonLocation start = json.currentTokenLocation();
      line = start.getLineNr();
      recorder.keepFrom = start.getCharOffset();
      json.skipChildren().finishToken();
      String text =
          token.isStructStart() || token == JsonToken.VALUE_STRING
              ? recorder.upTo(json.currentLocation().getCharOffset())
              : json.getText();
      return cells.rows(line, text.replace('\n', ' ').replace('\r', ' ')).get(0);
    } catch (JsonProcessingException e) {
      throw stop(json.currentLocation().getLineNr(), JsonCells.notJson(e));
    }
  }

  private static IOException stop(long line, String reason) {
    return new IOException("line " + line + ": " + reason);
  }

  /** Keeps the text of the row that the parser is in. */
  private final class Recorder extends FilterReader {
    private final StringBuilder kept = new StringBuilder();
    private long keptFrom;
    private long keepFrom;

    Recorder(Reader in) {
      super(in);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
      kept.delete(0, (int) (keepFrom - keptFrom));
      keptFrom = keepFrom;
      if (kept.length() > Lines.LIMIT) {
        throw stop(line, Lines.TOO_LONG);
      }
      int count = in.read(into, offset, length);
      kept.append(into, offset, Math.max(count, 0));
      return count;
    }

    String upTo(long end) {
      return kept.substring((int) (keepFrom - keptFrom), (int) (end - keptFrom));
    }
  }
}
