package io.tallystream.app.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tallystream.core.Text;
import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/**
 * A value as the user gave it.
 *
 * @param name the setting's name as a file spells it
 * @param place how the user spelled it, and where
 */
record Given(String name, String text, String place) {
  private static final String PREFIX = "TALLY_";

  Given {
    text = text.strip();
  }

  static List<Given> inEnvironment(Map<String, String> environment) {
    return environment.entrySet().stream()
        .filter(entry -> entry.getKey().startsWith(PREFIX))
        .map(entry -> new Given(nameOf(entry.getKey()), entry.getValue(), entry.getKey()))
        .toList();
  }

  static List<Given> inFile(Path file) {
    var found = new ArrayList<Given>();
    @SuppressWarnings("serial")
    var properties =
        new Properties() {
          @Override
          public synchronized @Nullable Object put(Object name, Object value) {
            String place = Text.quote(name.toString()) + " in " + file;
            var given = new Given(name.toString(), value.toString(), place);
            if (found.stream().anyMatch(given::contradicts)) {
              throw new WrongCallException(place + " is set twice, to different values");
            }
            found.add(given);
            return null;
          }
        };
    try {
      properties.load(new StringReader(Files.readString(file, UTF_8).replace("\uFEFF", "")));
      return found;
    } catch (NoSuchFileException e) {
      throw new WrongCallException("there is no file " + file);
    } catch (CharacterCodingException e) {
      throw new WrongCallException(file + " is not UTF-8; save it in that encoding");
    } catch (IOException e) {
      throw new WrongCallException("cannot read " + file + ": " + e);
    } catch (IllegalArgumentException e) {
      throw new WrongCallException(file + " has a stray \\u; write a backslash as \\\\");
    }
  }

  <T> T as(Syntax<T> syntax) {
    return syntax.parse(text).orElseThrow(() -> malformed(syntax, ", not " + Text.quote(text)));
  }

  <T> T as(Setting<T> setting) {
    return setting.isSecret()
        ? setting.syntax.parse(text).orElseThrow(() -> malformed(setting.syntax, ""))
        : as(setting.syntax);
  }

  WrongCallException unknown() {
    return new WrongCallException(place + " is not a setting; docs/settings.md lists them");
  }

  private WrongCallException malformed(Syntax<?> syntax, String shown) {
    return new WrongCallException(place + " must be " + syntax.expected() + shown);
  }

  private boolean contradicts(Given other) {
    return name.equals(other.name) && !text.equals(other.text);
  }

  private static String nameOf(String variable) {
    String name = variable.substring(PREFIX.length()).toLowerCase(Locale.ROOT);
    if (name.startsWith("kafka_")) {
      return name.replace('_', '.');
    }
    return name.startsWith("queue_")
        ? name.replaceFirst("queue_(.+)_(types|quiet)$", "queue.$1.$2")
            .replaceFirst("queue_(.+)_max_age$", "queue.$1.max-age")
        : name.replaceFirst("^keep_", "keep.").replace('_', '-');
  }

  /** Leaves out the text, which may be a password. */
  @Override
  public String toString() {
    return place;
  }
}
