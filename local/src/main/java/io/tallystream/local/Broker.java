package io.tallystream.local;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Properties;
import javax.management.JMException;
import javax.management.ObjectName;
import kafka.Kafka;
import kafka.server.KafkaConfig$;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;

/** The broker's process: formats its working folder on first use, then runs Kafka there. */
final class Broker {
  static final String CONFIG = "server.properties";

  /** What Kafka logs before this line is about the controller alone. */
  static final String STARTING = "Starting the broker";

  private static final String FENCED =
      "kafka.controller:type=KafkaController,name=FencedBrokerCount";

  /** A broker that died before it had registered is never counted. */
  private static final Duration FENCING_LIMIT = Duration.ofSeconds(20);

  private Broker() {}

  public static void main(String[] args) throws IOException, JMException, InterruptedException {
    Properties config = Utils.loadProps(CONFIG);
    if (!Files.exists(Path.of("data", "meta.properties"))) {
      String[] format = {"format", "--config", CONFIG, "--cluster-id=" + Uuid.randomUuid()};
      StorageTool.execute(format, System.out);
    } else if (config.getProperty("process.roles", "").contains("controller")
        && !config.getProperty("controller.quorum.voters", "").contains(",")) {
      endLastSession(config);
    }
    System.out.println(STARTING);
    Kafka.main(new String[] {CONFIG});
  }

  /**
   * A broker's session here all but never times out, and a broker cannot register while the session
   * of one that was killed lasts. So the controller first runs alone, with a short timeout.
   */
  private static void endLastSession(Properties config) throws JMException, InterruptedException {
    config.setProperty("process.roles", "controller");
    config.setProperty(
        "listeners", config.getProperty("listeners", "").replaceAll(".*(CONTROLLER[^,]*).*", "$1"));
    config.remove("advertised.listeners");
    config.setProperty("broker.session.timeout.ms", "200");
    var controller =
        new KafkaRaftServer(KafkaConfig$.MODULE$.fromProps(config, false), Time.SYSTEM);
    controller.startup();
    var meters = ManagementFactory.getPlatformMBeanServer();
    long deadline = System.nanoTime() + FENCING_LIMIT.toNanos();
    while (meters.getAttribute(new ObjectName(FENCED), "Value").equals(0)
        && System.nanoTime() - deadline < 0) {
      Thread.sleep(10);
    }
    controller.shutdown();
    controller.awaitShutdown();
  }
}
