package io.tallystream.app;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.http.HttpApi;
import io.tallystream.app.http.Route;
import io.tallystream.app.http.StatusRoutes;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.Event;
import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import io.tallystream.topics.Kafka;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.junit.jupiter.api.Test;

/** The api role by itself, beside the shared pipeline, and with MySQL out of reach. */
class HttpTest {
  private static final String READ_KEY = "read-0123456789abcdef";
  private static final String WRITE_KEY = "write-0123456789abcdef";
  private final Pipeline pipeline = Pipeline.shared();
  private final int port = pipeline.api().port();

  @Test
  void everyRefusalIsAProblemThatNamesItsCause() throws IOException {
    Map<String, String> causes =
        Map.of(
            "GET /v1/nothing", "404.*no route",
            "POST /v1/items", "405.*Allow: GET",
            "GET /v1/items", "400.*item is missing",
            "GET /v1/items?item=%ff", "400.*UTF-8",
            "GET /v1/items?item=a&usr=b", "400.*usr",
            "GET /%zz", "400.*malformed",
            "GET /v1/top?by=likes&limit=1001", "400.*1 to 1000",
            "GET /v1/likers?item=a&cursor=abc", "400.*cursor",
            "GET /v1/active?from=1980-01-01&to=9999-01-01", "400.*limit is 10000",
            "GET /v1/unread?user=u&channel=c&wait=121", "400.*limit is 120");
    for (var cause : causes.entrySet()) {
      assertThat(call(port, cause.getKey()))
          .contains("application/problem+json")
          .containsPattern("(?s)^HTTP/1.1 " + cause.getValue());
    }
  }

  @Test
  void takesTwoHundredOfTheLongestIdsAndNoMore() throws IOException {
    String items = "GET /v1/items?user=u" + ("&item=" + "%C3%A9".repeat(256)).repeat(200);
    assertThat(call(port, items)).startsWith("HTTP/1.1 200");
    assertThat(call(port, items + "&item=a")).contains("the limit is 200");
  }

  @Test
  void withoutKeysOnlyItsOwnPagesGetIn() throws IOException {
    String read = "GET /v1/items?item=a";
    assertThat(call(port, read, "Origin: http://localhost")).startsWith("HTTP/1.1 200");
    for (String header :
        List.of(
            "Origin: http://localhost:3000",
            "Origin: null",
            "Sec-Fetch-Site: cross-site",
            "Host: shop.example")) {
      assertThat(call(port, read, header)).as(header).startsWith("HTTP/1.1 403");
    }
  }

  @Test
  void keysHaveSeparateRightsAndMysqlIsNotNeeded() throws IOException {
    try (Node node = apiNode()) {
      int at = node.url().getPort();
      String read = "GET /v1/status";
      assertThat(call(at, read)).startsWith("HTTP/1.1 401");
      assertThat(call(at, read, "Authorization: Bearer " + READ_KEY + "x"))
          .startsWith("HTTP/1.1 401");
      assertThat(call(at, read, "Authorization: Bearer " + WRITE_KEY)).startsWith("HTTP/1.1 403");
      assertThat(call(at, read, "Authorization: Bearer " + READ_KEY))
          .startsWith("HTTP/1.1 200")
          .contains("\"mysql\":null");
      assertThat(call(at, "GET /health")).startsWith("HTTP/1.1 200");
    }
  }

  @Test
  void aPostNeedsAWriteKeyAndABodyWithinTheLimit() throws IOException {
    int at = Ports.free();
    var settings =
        Settings.of(Map.of("port", "" + at, "read-keys", READ_KEY, "write-keys", WRITE_KEY));
    Route size = Route.post("/size", exchange -> exchange.reply(exchange.body().length));
    try (HttpApi api = HttpApi.start(settings, List.of(size))) {
      String writer = "Authorization: Bearer " + WRITE_KEY;
      assertThat(call(at, "POST /size", "Authorization: Bearer " + READ_KEY))
          .startsWith("HTTP/1.1 403");
      assertThat(call(at, "POST /size", writer)).startsWith("HTTP/1.1 200");
      assertThat(call(at, "POST /size", writer, "Content-Length: 9000000", "Expect: 100-continue"))
          .startsWith("HTTP/1.1 413")
          .contains("limit of 8388608");
    }
  }

  @Test
  void erasingAndBanningNeedAnAdminKeyOnceThereAreAny() {
    String admin = "admin-0123456789abcdef";
    String like = "{\"type\":\"like\",\"user\":\"guarded\",\"item\":\"guarded\"}";
    try (Node node = apiNode(Map.of("admin-keys", admin, "write-keys", WRITE_KEY));
        Node open = apiNode(Map.of("admin-keys", admin))) {
      var keyed = new Api(node.url().getPort());
      var keyless = new Api(open.url().getPort());
      for (String type : List.of("erase", "BAN", "unban")) {
        String body = like + "{\"type\":\"%s\",\"user\":\"someone-else\"}".formatted(type);
        assertThat(keyed.post("/v1/events", body, "Authorization", "Bearer " + WRITE_KEY).body())
            .contains("403", "admin-keys");
        assertThat(keyless.post("/v1/events", body).body()).contains("401", "admin-keys");
      }
      pipeline.awaitShown();
      assertThat(keyless.read("/v1/items?item=guarded").findValue("likes").asInt()).isZero();

      String erase = "{\"type\":\"erase\",\"user\":\"someone-else\"}";
      assertThat(keyed.post("/v1/events", like, "Authorization", "Bearer " + WRITE_KEY).status())
          .isEqualTo(202);
      assertThat(keyless.post("/v1/events", like).status()).isEqualTo(202);
      for (Api api : List.of(keyed, keyless)) {
        assertThat(api.post("/v1/events", erase, "Authorization", "Bearer " + admin).status())
            .isEqualTo(202);
      }
    }
  }

  @Test
  void theHealthOfWritesFailsWithoutKafka() throws IOException {
    int at = Ports.free();
    Kafka away = Kafka.at("127.0.0.1:" + Ports.free(), pipeline.namespace());
    Admin admin = away.admin();
    try (HttpApi api =
        HttpApi.start(
            Settings.of(Map.of("port", "" + at)),
            List.of(StatusRoutes.readinessForWrites(away, admin)))) {
      assertThat(call(at, "GET /health/writes"))
          .startsWith("HTTP/1.1 503")
          .contains("does not answer");
    } finally {
      admin.close(Duration.ZERO);
    }
  }

  @Test
  void openApiDescribesExactlyTheRealRoutes() {
    Map<String, Set<String>> described = new TreeMap<>();
    for (var path : pipeline.api().read("/openapi.json").get("paths").properties()) {
      for (var operation : path.getValue().properties()) {
        if (operation.getKey().equals("parameters")) {
          continue; // Those in the path, shared by its operations.
        }
        described.put(
            operation.getKey().toUpperCase(Locale.ROOT) + " " + path.getKey(),
            operation
                .getValue()
                .path("parameters")
                .valueStream()
                .filter(parameter -> parameter.path("in").asText().equals("query"))
                .map(parameter -> parameter.get("name").asText())
                .collect(Collectors.toSet()));
      }
    }
    try (Node node = apiNode()) {
      Map<String, Set<String>> real = new TreeMap<>();
      node.routes().stream()
          .filter(route -> route.path().matches("/(v1/|health|metrics|openapi).*"))
          .forEach(
              route ->
                  real.put(
                      route.method().name() + " " + route.path(), Set.copyOf(route.parameters())));
      assertThat(described).isEqualTo(real);
    }
  }

  @Test
  void fiveThousandLongPollsWaitWhileOtherReadsGoOn() throws IOException {
    String badge = "/v1/unread?user=poller&channel=crowded";
    String poll =
        "GET " + badge + "&wait=120&since=" + pipeline.api().read(badge).get("version").asText();
    List<Socket> polls = new ArrayList<>();
    try {
      while (polls.size() < 5_000) {
        polls.add(send(port, poll));
      }
      assertThat(pipeline.api().read(badge).get("total").asInt()).isZero();
      for (Socket each : polls) {
        assertThat(each.getInputStream().available()).isZero();
      }
      pipeline.publish(List.of(Event.message("other", "crowded", "hello")));
      for (Socket each : polls) {
        assertThat(reply(each)).contains("\"total\":1");
      }
    } finally {
      for (Socket each : polls) {
        each.close();
      }
    }
  }

  private Node apiNode() {
    return apiNode(Map.of("read-keys", READ_KEY, "write-keys", WRITE_KEY));
  }

  private Node apiNode(Map<String, String> keys) {
    return Node.start(
        Settings.of(
                Map.of(
                    "roles", "api",
                    "port", Integer.toString(Ports.free()),
                    "kafka", pipeline.setting("kafka"),
                    "redis", pipeline.setting("redis"),
                    "mysql", "jdbc:mysql://127.0.0.1:" + Ports.free() + "/tally",
                    "namespace", pipeline.setting("namespace")))
            .with(keys));
  }

  private static String call(int port, String request, String... headers) throws IOException {
    try (Socket socket = send(port, request, headers)) {
      return reply(socket);
    }
  }

  /** Java's own client refuses to send a malformed URL or a chosen Host. */
  private static Socket send(int port, String request, String... headers) throws IOException {
    List<String> lines = new ArrayList<>(List.of(request + " HTTP/1.1", "Connection: close"));
    lines.addAll(List.of(headers));
    if (lines.stream().noneMatch(line -> line.startsWith("Host:"))) {
      lines.add("Host: localhost");
    }
    var socket = new Socket(InetAddress.getLoopbackAddress(), port);
    socket.setSoTimeout(60_000);
    socket.getOutputStream().write((String.join("\r\n", lines) + "\r\n\r\n").getBytes(UTF_8));
    return socket;
  }

  private static String reply(Socket socket) throws IOException {
    return new String(socket.getInputStream().readAllBytes(), UTF_8);
  }
}
