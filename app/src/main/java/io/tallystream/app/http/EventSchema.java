package io.tallystream.app.http;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallystream.core.EventType;
import io.tallystream.core.Field;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The JSON Schema of each type of event, which follows from its declaration. */
final class EventSchema {
  private EventSchema() {}

  /**
   * Adds one schema for each type, such as {@code ReadAllEvent}, and {@code Event} as their union.
   */
  static void addTo(ObjectNode schemas) {
    ObjectNode event = schemas.withObjectProperty("Event");
    ArrayNode forms = event.putArray("oneOf");
    ObjectNode mapping =
        event.putObject("discriminator").put("propertyName", "type").putObject("mapping");
    for (EventType type : EventType.values()) {
      String name =
          Stream.of((type.label() + "-event").split("-"))
              .map(word -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
              .collect(Collectors.joining());
      describe(type, schemas.putObject(name));
      forms.addObject().put("$ref", "#/components/schemas/" + name);
      mapping.put(type.label(), "#/components/schemas/" + name);
    }
  }

  private static void describe(EventType type, ObjectNode schema) {
    ArrayNode required = schema.put("type", "object").putArray("required").add("type");
    ObjectNode properties = schema.putObject("properties");
    properties.putObject("type").put("type", "string").putArray("enum").add(type.label());
    for (Field field : type.rule().fields()) {
      ArrayNode kinds = describe(field, properties.putObject(field.name()));
      if (type.rule().needs(field)) {
        required.add(field.name());
      } else {
        kinds.add("null");
      }
    }
    ObjectNode time =
        properties.putObject("time").put("description", "ISO 8601 or an epoch number.");
    time.putArray("type").add("string").add("number").add("null");
  }

  /** Gives the list of the field's JSON types. */
  private static ArrayNode describe(Field field, ObjectNode schema) {
    ArrayNode kinds = schema.putArray("type");
    switch (field.shape()) {
      case TEXT -> {
        kinds.add("string").add("integer");
        schema.put("description", "Up to " + field.most() + " bytes.");
      }
      case TEXTS -> {
        kinds.add("array");
        schema
            .put("description", "Up to " + field.most() + " bytes each.")
            .put("maxItems", Field.MOST_TEXTS);
        schema.putObject("items").put("type", "string");
      }
      case DAY -> {
        kinds.add("string");
        schema.put("format", "date");
      }
      case NUMBER -> {
        kinds.add("integer");
        schema.put("format", "int64").put("minimum", field.least()).put("maximum", field.most());
      }
    }
    return kinds;
  }
}
