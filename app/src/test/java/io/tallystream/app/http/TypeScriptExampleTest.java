package io.tallystream.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.tallystream.app.Pipeline;
import io.tallystream.testkit.Api;
import io.tallystream.testkit.Api.Reply;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Builds the example as a user would. The build fails if one of its wrong events compiles. */
@EnabledIfSystemProperty(named = "tally.full", matches = "true")
class TypeScriptExampleTest {
  private final Api api = Pipeline.shared().api();
  private final AtomicInteger posts = new AtomicInteger();

  @TempDir Path folder;

  @Test
  void itRunsAndCountsOnceThoughTwoRepliesAreLost() throws Exception {
    HttpServer proxy =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    proxy.createContext("/", this::forward);
    proxy.start();
    try {
      String steps =
          "cp -R \"$0\"/. . && npm install --silent --no-audit --no-fund && npm start --silent";
      Path example = Path.of(System.getProperty("tally.checkout"), "examples", "typescript");
      Path log = folder.resolve("log");
      var command = new ProcessBuilder("sh", "-c", steps, example.toString());
      command
          .environment()
          .put("TALLYSTREAM_URL", "http://127.0.0.1:" + proxy.getAddress().getPort());
      Process npm =
          command
              .directory(folder.toFile())
              .redirectErrorStream(true)
              .redirectOutput(log.toFile())
              .start();
      boolean ended = npm.waitFor(5, TimeUnit.MINUTES);
      npm.destroyForcibly();

      assertThat(ended && npm.exitValue() == 0).as(Files.readString(log)).isTrue();
      assertThat(Files.readAllLines(log))
          .endsWith(
              "photo-1: ♥ 2, score 0, views 1",
              "photo-2: ♡ 0, score 1, views 0",
              "1 new for eve",
              "gus, fay liked photo-1");
      assertThat(posts).hasValue(3);
    } finally {
      proxy.stop(0);
    }
  }

  /** Every POST arrives. The first gets no reply, and the second a 503. */
  private void forward(HttpExchange exchange) throws IOException {
    try (exchange) {
      String target = exchange.getRequestURI().toString();
      int attempt = exchange.getRequestMethod().equals("POST") ? posts.incrementAndGet() : 0;
      Reply reply =
          attempt == 0
              ? api.get(target)
              : api.post(target, new String(exchange.getRequestBody().readAllBytes(), UTF_8));
      if (attempt != 1) {
        exchange.getResponseHeaders().set("Content-Type", "application/json");
        exchange.sendResponseHeaders(attempt == 2 ? 503 : reply.status(), 0);
        exchange.getResponseBody().write(reply.body().getBytes(UTF_8));
      }
    }
  }
}
