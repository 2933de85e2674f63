package io.tallystream.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tallystream.testkit.TestServers;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import redis.clients.jedis.Jedis;

/**
 * Runs the sh, sql, python and java blocks of the manual, in order, against a pipeline. A json or
 * text block right after one is what it must print; there "..." matches anything. JSON may have
 * more fields only if the line "The output, trimmed:" stands between the two. Blocks that start or
 * build Tallystream, or follow a "not run" comment, are left out. A query after a "saved as FILE"
 * comment is written there as mysql --batch would.
 */
class DocExamplesTest {
  private static final Pattern EXAMPLE =
      Pattern.compile(
          "(?ms)(?:<!-- (not run|saved as )([^\n]*) -->\n)?^```(sh|sql|python|java)\n(.*?)^```\n(?:\n(The \\w+, trimmed:\n\n)?```(json|text)\n(.*?)^```)?");
  private static final Pattern OUTSIDE =
      Pattern.compile("\\b(tally (up|demo|run)|mvn|docker|git)\\b");
  private static final Pattern FUNCTION = Pattern.compile("\\w+\\(\\) \\{.*}\n");
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static Pipeline pipeline;

  @TempDir Path folder;

  /** The shell functions that blocks of their own have defined on this page. */
  private String functions = "";

  @BeforeAll
  static void start() {
    pipeline = Pipeline.start(Map.of("namespace", "tally", "shards", "8"));
  }

  @AfterAll
  static void stop() {
    pipeline.close();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "README.md",
        "docs/tutorial.md",
        "docs/http.md",
        "docs/java.md",
        "docs/redis.md",
        "docs/queues.md",
        "docs/locks.md",
        "docs/monitoring.md",
        "docs/cookbook.md",
        "docs/votes.md",
        "docs/replay.md",
        "docs/replay-recipes.md",
        "docs/lifecycle.md",
        "docs/export.md"
      })
  void examplesRun(String page) throws Exception {
    Matcher example =
        EXAMPLE.matcher(Files.readString(Path.of(System.getProperty("tally.checkout"), page)));
    int ran = 0;
    while (example.find()) {
      String code = example.group(4);
      if (!"not run".equals(example.group(1)) && !OUTSIDE.matcher(code).find()) {
        String printed = example.group(3).equals("sql") ? query(code) : run(example.group(3), code);
        if (example.group(1) != null) {
          Files.writeString(folder.resolve(example.group(2)), printed);
        } else if (FUNCTION.matcher(code).matches()) {
          functions += code;
        }
        if ("json".equals(example.group(6))) {
          JsonNode shown = JSON.readTree(example.group(7));
          JsonNode real = JSON.readTree(printed);
          assertThat(matches(shown, real)).as("%s printed %s", code, printed).isTrue();
          assertThat(example.group(5) != null || matches(real, shown))
              .as("%s printed %s, and the page does not say that it is trimmed", code, printed)
              .isTrue();
        } else if (example.group(6) != null) {
          assertThat(printed.strip())
              .as(code)
              .matches("(?s)\\Q" + example.group(7).strip().replace("...", "\\E.*\\Q") + "\\E");
        }
        pipeline.awaitShown();
        ran++;
      }
    }
    assertThat(ran).isPositive();
  }

  private String run(String language, String example) throws Exception {
    String code =
        (language.equals("sh") ? functions + example : example)
            .replace("./tally ", "\"$JAVA\" -XX:TieredStopAtLevel=1 " + Tally.class.getName() + " ")
            .replace("localhost:7380", "localhost:" + pipeline.setting("port"))
            .replace("redis://localhost:6379", pipeline.setting("redis"))
            .replace("localhost:9092", pipeline.setting("kafka"));
    List<String> command =
        switch (language) {
          case "sh" -> List.of("bash", "-e", "-o", "pipefail", "-c", code);
          case "python" -> List.of("python3", "-c", code);
          default -> java(code);
        };
    var builder = new ProcessBuilder(command).directory(folder.toFile());
    builder.environment().merge("PATH", redisFolder(), (path, more) -> path + ":" + more);
    builder.environment().put("JAVA", JAVA);
    builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    builder.environment().put("TALLY_KAFKA", pipeline.setting("kafka"));
    builder.environment().put("TALLY_REDIS", pipeline.setting("redis"));
    builder.environment().put("TALLY_MYSQL", pipeline.setting("mysql"));
    Path out = folder.resolve("out");
    Path err = folder.resolve("err");
    Process process = builder.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).as(example).isTrue();
      assertThat(process.exitValue()).as("%s%s", example, Files.readString(err)).isZero();
      return Files.readString(out);
    } finally {
      process.destroyForcibly();
    }
  }

  private static String query(String statements) throws SQLException {
    var printed = new StringBuilder();
    try (var mysql = DriverManager.getConnection(pipeline.setting("mysql"));
        var statement = mysql.createStatement()) {
      for (String sql : statements.strip().split(";\n", -1)) {
        if (statement.execute(sql)) {
          print(statement.getResultSet(), printed);
        }
      }
    }
    return printed.toString();
  }

  private static void print(ResultSet rows, StringBuilder out) throws SQLException {
    int width = rows.getMetaData().getColumnCount();
    for (int at = 1; at <= width; at++) {
      out.append(rows.getMetaData().getColumnLabel(at)).append(at < width ? '\t' : '\n');
    }
    while (rows.next()) {
      for (int at = 1; at <= width; at++) {
        out.append(rows.getString(at)).append(at < width ? '\t' : '\n');
      }
    }
  }

  private List<String> java(String code) throws IOException {
    Map<Boolean, String> lines =
        code.lines()
            .collect(
                Collectors.partitioningBy(
                    line -> line.startsWith("import "), Collectors.joining("\n")));
    String source =
        "%s\nclass Example { public static void main(String[] args) throws Exception {\n%s\n} }"
            .formatted(lines.get(true), lines.get(false));
    return List.of(
        JAVA,
        "-XX:TieredStopAtLevel=1",
        Files.writeString(folder.resolve("Example.java"), source).toString());
  }

  /** redis-cli lies beside the server, which need not be on the PATH. */
  private static String redisFolder() {
    try (var jedis = new Jedis(TestServers.redis())) {
      return jedis.info("server").replaceFirst("(?s).*executable:([^\r]*)/.*", "$1");
    }
  }

  private static boolean matches(JsonNode shown, JsonNode real) {
    if (shown.isMissingNode() || real.isMissingNode()) {
      return false;
    } else if (shown.asText().equals("...") || real.asText().equals("...")) {
      return true;
    } else if (shown.isObject()) {
      return shown
          .propertyStream()
          .allMatch(field -> matches(field.getValue(), real.path(field.getKey())));
    } else if (shown.isArray()) {
      return shown.size() == real.size()
          && IntStream.range(0, shown.size()).allMatch(i -> matches(shown.get(i), real.path(i)));
    }
    return shown.equals(real);
  }
}
