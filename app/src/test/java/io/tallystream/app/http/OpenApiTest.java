package io.tallystream.app.http;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.swagger.v3.parser.OpenAPIV3Parser;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.EventType;
import io.tallystream.core.Field;
import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class OpenApiTest {
  private static final JsonNode DOCUMENT = served();

  @Test
  void swaggersParserFindsNothingWrong() {
    assertThat(DOCUMENT.path("openapi").asText()).startsWith("3.1.");
    assertThat(complaints(DOCUMENT.toString())).isEmpty();
    assertThat(DOCUMENT.findValues("nullable")).as("3.1 ignores it").isEmpty();
    assertThat(DOCUMENT.findValuesAsText("$ref"))
        .allMatch(reference -> DOCUMENT.at(reference.substring(1)).isObject());

    assertThat(complaints(DOCUMENT.toString().replace("\"3.1.0\"", "\"3.0.3\""))).isNotEmpty();
  }

  @Test
  void everyEventTypeIsDescribedWithItsFields() {
    JsonNode event = DOCUMENT.at("/components/schemas/Event");
    JsonNode mapping = event.at("/discriminator/mapping");
    assertThat(event.at("/discriminator/propertyName").asText()).isEqualTo("type");
    assertThat(event.path("oneOf").findValuesAsText("$ref"))
        .hasSameSizeAs(EventType.values())
        .isEqualTo(texts(mapping));
    for (EventType type : EventType.values()) {
      JsonNode own = DOCUMENT.at(mapping.required(type.label()).asText().substring(1));
      List<Field> fields = type.rule().fields();
      assertThat(texts(own.at("/properties/type/enum"))).containsExactly(type.label());
      assertThat(own.path("properties")).hasSize(fields.size() + 2);
      for (Field field : fields) {
        boolean needed = type.rule().needs(field);
        assertThat(texts(own.path("required")).contains(field.name())).isEqualTo(needed);
        assertThat(texts(own.requiredAt("/properties/" + field.name() + "/type")).contains("null"))
            .isEqualTo(!needed);
      }
    }
    assertThat(texts(DOCUMENT.at("/components/schemas/LikeEvent/required")))
        .containsExactly("type", "user", "item");
  }

  private static List<String> complaints(String document) {
    return new OpenAPIV3Parser().readContents(document).getMessages();
  }

  private static List<String> texts(JsonNode array) {
    return array.valueStream().map(JsonNode::asText).toList();
  }

  private static JsonNode served() {
    int port = Ports.free();
    try (var server =
        HttpApi.start(Settings.of(Map.of("port", "" + port)), List.of(OpenApi.route()))) {
      return new Api(port).read("/openapi.json");
    }
  }
}
