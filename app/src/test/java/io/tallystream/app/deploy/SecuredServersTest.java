package io.tallystream.app.deploy;

import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.stream.Collectors.toMap;
import static org.apache.kafka.common.acl.AclOperation.DELETE;
import static org.apache.kafka.common.acl.AclOperation.DESCRIBE_CONFIGS;
import static org.apache.kafka.common.acl.AclOperation.READ;
import static org.apache.kafka.common.acl.AclOperation.WRITE;
import static org.apache.kafka.common.resource.ResourceType.GROUP;
import static org.apache.kafka.common.resource.ResourceType.TOPIC;
import static org.apache.kafka.common.resource.ResourceType.TRANSACTIONAL_ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.tallystream.local.LocalKafka;
import io.tallystream.local.LocalMysql;
import io.tallystream.local.LocalRedis;
import io.tallystream.local.LocalServers;
import io.tallystream.local.Ports;
import io.tallystream.testkit.Api;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.resource.ResourceType;
import org.jdbi.v3.core.Jdbi;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Servers as a host rents them out: TLS only, and users with the rights that the manual lists. */
class SecuredServersTest {
  private static final String REDIS_USER =
      "user tally on >redis-secret ~tally:* &tally:* +@all -@dangerous +info";

  @TempDir Path folder;
  private final int redisPort = Ports.free();
  private final int httpPort = Ports.free();

  @Test
  void aLikeReachesBothStores() throws Exception {
    assumeTrue(LocalServers.areAvailable(), "Redis and MySQL cannot be had on this machine");
    var certificate = Certificate.in(folder);
    var starting = supplyAsync(() -> mysql(certificate));
    try (var redis = redis(certificate);
        var kafka = kafka(certificate);
        var mysql = starting.join()) {
      var variables = new HashMap<String, String>();
      variables.put("TALLY_KAFKA", kafka.bootstrapServers());
      variables.put("TALLY_KAFKA_SECURITY_PROTOCOL", "SASL_SSL");
      variables.put("TALLY_KAFKA_SASL_MECHANISM", "PLAIN");
      variables.put("TALLY_REDIS", "rediss://tally:redis-secret@127.0.0.1:" + redisPort);
      variables.put("TALLY_MYSQL", mysql.url().replace("DISABLED", "VERIFY_IDENTITY"));
      variables.put("TALLY_QUEUE_PUSH_TYPES", "like");
      variables.put("TALLY_SHARDS", "2");
      variables.put("TALLY_PORT", Integer.toString(httpPort));
      variables.put(
          "JDK_JAVA_OPTIONS",
          "'-Djavax.net.ssl.trustStore=%s' -Djavax.net.ssl.trustStorePassword=%s"
              .formatted(certificate.store(), Certificate.PASSWORD));

      variables.put("TALLY_KAFKA_SASL_JAAS_CONFIG", login("tally", "wrong-secret") + ";");
      var refused = Launched.in(folder, variables, "run");
      var topics = Launched.in(folder, variables, "topics");
      assertThat(refused.exitStatus()).isEqualTo(1);
      assertThat(refused.output())
          .contains("Authentication failed")
          .doesNotContain("wrong-secret", "redis-secret", "ERROR", "\tat ");

      assertThat(topics.exitStatus()).isZero();
      setUpAsAdministrator(kafka, certificate, topics.output());
      variables.put("TALLY_KAFKA_SASL_JAAS_CONFIG", login("tally", "kafka-secret") + ";");
      try (var run = Launched.in(folder, variables, "run")) {
        run.awaitOutput("Tallystream is running");
        Files.writeString(
            folder.resolve("like.csv"),
            "type,user,item,time\nlike,ada,p1," + System.currentTimeMillis());
        var replay = Launched.in(folder, variables, "replay", "like.csv", "--wait");
        assertThat(replay.exitStatus()).as(replay.output() + run.output()).isZero();

        var api = new Api(httpPort);
        assertThat(api.read("/v1/items?item=p1").findValuesAsText("likes")).containsExactly("1");
        assertThat(likesInMysql(mysql)).isEqualTo(1);
        assertThat(api.post("/v1/queues/push/take?wait=60", "").body()).contains("ada");
        String login = "{\"type\":\"login\",\"user\":\"ada\"}";
        assertThat(api.post("/v1/events", login, "Idempotency-Key", "k").status()).isEqualTo(202);
        assertThat(api.get("/metrics").body()).contains("tally_queue_taken{queue=\"push\"} 1.0");
        assertThat(run.output()).doesNotContain("WARN", "ERROR", redis.password(), "redis-secret");
      }
    }
  }

  private static int likesInMysql(LocalMysql mysql) {
    return Jdbi.create(mysql.url().replace("DISABLED", "REQUIRED"))
        .withHandle(handle -> handle.select("SELECT likes FROM item_stats").mapTo(int.class).one());
  }

  private LocalRedis redis(Certificate certificate) {
    return LocalRedis.start(
        folder.resolve("redis"),
        Ports.free(),
        "port 0",
        "tls-port " + redisPort,
        "tls-cert-file '" + certificate.pem() + "'",
        "tls-key-file '" + certificate.keyPem() + "'",
        "tls-auth-clients no",
        REDIS_USER);
  }

  private LocalMysql mysql(Certificate certificate) {
    return LocalMysql.start(
        folder.resolve("mysql"),
        Ports.free(),
        "--ssl-cert=" + certificate.pem(),
        "--ssl-key=" + certificate.keyPem(),
        "--require-secure-transport=ON");
  }

  private LocalKafka kafka(Certificate certificate) {
    Map<String, String> settings = trusting(certificate);
    settings.put("listener.security.protocol.map", "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT");
    settings.put("ssl.keystore.location", certificate.store().toString());
    settings.put("ssl.keystore.password", Certificate.PASSWORD);
    settings.put("sasl.enabled.mechanisms", "PLAIN");
    settings.put("sasl.mechanism.inter.broker.protocol", "PLAIN");
    settings.put(
        "listener.name.clients.plain.sasl.jaas.config",
        login("admin", "admin") + " user_admin=\"admin\" user_tally=\"kafka-secret\";");
    settings.put(
        "authorizer.class.name", "org.apache.kafka.metadata.authorizer.StandardAuthorizer");
    settings.put("super.users", "User:admin;User:ANONYMOUS");
    return LocalKafka.start(folder.resolve("kafka"), Ports.free(), Ports.free(), settings);
  }

  /** Makes the topics of the script, and grants the rights that its first lines name. */
  private static void setUpAsAdministrator(LocalKafka kafka, Certificate certificate, String script)
      throws Exception {
    var settings = new HashMap<String, Object>(trusting(certificate));
    settings.put("bootstrap.servers", kafka.bootstrapServers());
    settings.put("security.protocol", "SASL_SSL");
    settings.put("sasl.mechanism", "PLAIN");
    settings.put("sasl.jaas.config", login("admin", "admin") + ";");
    List<NewTopic> topics =
        Pattern.compile("(?s)--topic (\\S+) --partitions (\\d+)(.*?\\w)\n")
            .matcher(script)
            .results()
            .map(it -> topic(it.group(1), Integer.parseInt(it.group(2)), it.group(3)))
            .toList();
    try (var admin = Admin.create(settings)) {
      admin.createTopics(topics).all().get();
      List<AclBinding> rights =
          List.of(
              allow(READ, TOPIC, "tally."),
              allow(WRITE, TOPIC, "tally."),
              allow(DESCRIBE_CONFIGS, TOPIC, "tally."),
              allow(DELETE, TOPIC, "tally.processors-routed-repartition"),
              allow(READ, GROUP, "tally."),
              allow(WRITE, TRANSACTIONAL_ID, "tally."));
      admin.createAcls(rights).all().get();
    }
  }

  private static NewTopic topic(String name, int partitions, String flags) {
    var configs = Pattern.compile("--config (\\S+)=(\\S+)").matcher(flags).results();
    return new NewTopic(name, partitions, (short) 1)
        .configs(configs.collect(toMap(it -> it.group(1), it -> it.group(2))));
  }

  private static AclBinding allow(AclOperation operation, ResourceType type, String prefix) {
    return new AclBinding(
        new ResourcePattern(type, prefix, PatternType.PREFIXED),
        new AccessControlEntry("User:tally", "*", operation, AclPermissionType.ALLOW));
  }

  private static Map<String, String> trusting(Certificate certificate) {
    var settings = new HashMap<String, String>();
    settings.put("ssl.truststore.location", certificate.store().toString());
    settings.put("ssl.truststore.password", Certificate.PASSWORD);
    return settings;
  }

  private static String login(String user, String password) {
    return "org.apache.kafka.common.security.plain.PlainLoginModule required username=\"%s\" password=\"%s\""
        .formatted(user, password);
  }
}
