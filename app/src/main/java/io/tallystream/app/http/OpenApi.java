package io.tallystream.app.http;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Objects;

/** Serves the description of the routes, joined from its parts. */
public final class OpenApi {
  private OpenApi() {}

  public static Route route() {
    ObjectNode document = JsonNodeFactory.instance.objectNode();
    for (String part : List.of("openapi/reads.json", "openapi/writes.json")) {
      try (InputStream in = Objects.requireNonNull(OpenApi.class.getResourceAsStream(part), part)) {
        new ObjectMapper().readerForUpdating(document).readTree(in);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    EventSchema.addTo(document.withObject("/components/schemas"));
    return Route.open("/openapi.json", exchange -> exchange.reply(document));
  }
}
