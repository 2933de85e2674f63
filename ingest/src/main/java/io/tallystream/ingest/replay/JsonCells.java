package io.tallystream.ingest.replay;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import io.tallystream.core.Text;
import io.tallystream.ingest.replay.Cell.Form;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;

/** Flattens JSON objects into cells named by paths such as {@code actor.login}, {@code to[0]}. */
final class JsonCells {
  static final JsonFactory JSON =
      JsonFactory.builder()
          .streamReadConstraints(
              StreamReadConstraints.builder().maxNumberLength(Lines.LIMIT).build())
          .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS) // Python writes NaN.
          .disable(JsonFactory.Feature.FAIL_ON_SYMBOL_HASH_OVERFLOW)
          .build();

  private static final Cell OBJECT = new Cell("an object", Form.NESTED);
  private static final Cell ARRAY = new Cell("an array", Form.NESTED);
  private static final int LONGEST_OPENED_NAME = 40;

  private final List<String> paths;

  /** Reads two levels of objects, and below that only what lies on the way to {@code paths}. */
  JsonCells(Collection<String> paths) {
    this.paths = List.copyOf(paths);
  }

  /** A row for each object in the text, or one broken row if it holds anything else. */
  List<Row> rows(long line, String text) throws IOException {
    List<Row> rows = new ArrayList<>(1);
    try (JsonParser json = JSON.createParser(text)) {
      for (JsonToken token; (token = json.nextToken()) != null; ) {
        if (token != JsonToken.START_OBJECT) {
          return List.of(new Row.Broken(line, text, "a row must be a JSON object"));
        }
        int start = (int) json.currentTokenLocation().getCharOffset();
        List<String> names = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        members(json, "", names, cells);
        int end = (int) json.currentLocation().getCharOffset();
        rows.add(new Row.Named(line, text.substring(start, end), names, cells));
      }
      return rows;
    } catch (JsonProcessingException e) {
      return List.of(new Row.Broken(line, text, notJson(e)));
    }
  }

  static String notJson(JsonProcessingException e) {
    return "not JSON: " + Text.quote(e.getOriginalMessage().split(": | \\(start marker", 2)[0]);
  }

  private void members(JsonParser json, String prefix, List<String> names, List<Cell> cells)
      throws IOException {
    for (String name; (name = json.nextFieldName()) != null; ) {
      String path = prefix.isEmpty() ? name : prefix + name;
      if (json.nextToken() == JsonToken.START_OBJECT
          && prefix.isEmpty()
          && name.length() <= LONGEST_OPENED_NAME) {
        object(json, path, names, cells);
      } else {
        value(json, path, names, cells);
      }
    }
  }

  private void object(JsonParser json, String path, List<String> names, List<Cell> cells)
      throws IOException {
    int first = names.size();
    members(json, path + ".", names, cells);
    // An object with an id lets user.id map itself. Any other must not pass for an absent value.
    if (!names.subList(first, names.size()).contains(path + ".id") || paths.contains(path)) {
      names.add(path);
      cells.add(OBJECT);
    }
  }

  private void value(JsonParser json, String path, List<String> names, List<Cell> cells)
      throws IOException {
    JsonToken token = json.currentToken();
    if (token == JsonToken.START_OBJECT && isWanted(path + ".")) {
      object(json, path, names, cells);
      return;
    } else if (token == JsonToken.START_ARRAY && isWanted(path + "[")) {
      for (int i = 0; json.nextToken() != JsonToken.END_ARRAY; i++) {
        value(json, path + "[" + i + "]", names, cells);
      }
      return;
    }
    names.add(path);
    cells.add(
        switch (token) {
          case START_OBJECT -> OBJECT;
          case START_ARRAY -> ARRAY;
          case VALUE_NULL -> Cell.EMPTY;
          case VALUE_STRING, VALUE_NUMBER_INT -> new Cell(json.getText(), Form.EXACT);
          default -> new Cell(json.getText(), Form.LITERAL);
        });
    json.skipChildren();
  }

  private boolean isWanted(String prefix) {
    return paths.stream().anyMatch(path -> path.regionMatches(true, 0, prefix, 0, prefix.length()));
  }
}
