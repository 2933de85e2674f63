package io.tallystream.testkit;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.HashSet;
import java.util.Set;
import java.util.stream.Stream;

/** A client of the HTTP routes that a node serves on loopback. */
public record Api(int port) {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient CLIENT =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).executor(Runnable::run).build();

  /** A reply of any status. */
  public record Reply(int status, String body) {
    public JsonNode json() {
      try {
        return JSON.readTree(body);
      } catch (JsonProcessingException e) {
        throw new AssertionError("not JSON: " + this, e);
      }
    }
  }

  public Reply get(String target) {
    return send(request(target).build());
  }

  /** Headers come as a name, its value, the next name, and so on. */
  public Reply post(String target, String json, String... headers) {
    HttpRequest.Builder request = request(target).header("Content-Type", "application/json");
    for (int i = 0; i < headers.length; i += 2) {
      request.header(headers[i], headers[i + 1]);
    }
    return send(request.POST(BodyPublishers.ofString(json)).build());
  }

  /** The body of a reply that must have status 200. */
  public JsonNode read(String target) {
    return accepted(get(target), target);
  }

  private static JsonNode accepted(Reply reply, String target) {
    if (reply.status() != 200) {
      throw new AssertionError(reply + ", in " + target);
    }
    return reply.json();
  }

  /** Whether the status shows a lag of zero at every stage. */
  public boolean isCaughtUp() {
    Reply status = get("/v1/status");
    return status.status() == 200
        && Stream.of("processors", "redis", "mysql")
            .allMatch(stage -> status.json().path("lag").path(stage).asLong(-1) == 0);
  }

  /**
   * The reply to a question, with all its pages joined and {@code total} from the last. Of a 410,
   * the day or hour that it names, as {@code firstKept}.
   */
  public JsonNode answer(Question question) {
    Reply first = get(question.toString());
    if (first.status() == 410) {
      String kept = first.json().path("firstKept").asText().replace(".000Z", "Z");
      return JSON.createObjectNode().put("firstKept", kept);
    }
    JsonNode page = accepted(first, question.toString());
    if (question.pagedField().isEmpty()) {
      return page;
    }
    String field = question.pagedField().get();
    int limit = Integer.parseInt(question.find("limit").orElse("20"));
    ArrayNode whole = JSON.createArrayNode();
    Set<String> cursors = new HashSet<>();
    while (true) {
      if (page.required(field).size() > limit) {
        throw new AssertionError(question + " gave a page over its limit: " + page);
      }
      whole.addAll((ArrayNode) page.required(field));
      JsonNode next = page.required("next");
      if (next.isNull()) {
        return ((ObjectNode) page).set(field, whole);
      } else if (!cursors.add(next.asText())) {
        throw new AssertionError(question + " gave the cursor " + next + " twice");
      }
      page = read(question.with("cursor", next.asText()).toString());
    }
  }

  private HttpRequest.Builder request(String target) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
        .timeout(Duration.ofMinutes(2));
  }

  private static Reply send(HttpRequest request) {
    try {
      HttpResponse<String> response = CLIENT.send(request, BodyHandlers.ofString());
      return new Reply(response.statusCode(), response.body());
    } catch (IOException e) {
      throw new UncheckedIOException("no reply to " + request, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new IllegalStateException("interrupted while waiting for " + request, e);
    }
  }
}
