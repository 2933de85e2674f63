package io.tallystream.local;

import java.nio.file.Files;
import java.nio.file.Path;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** The broker's process: formats its working folder on first use, then runs Kafka there. */
final class Broker {
  static final String CONFIG = "server.properties";

  private Broker() {}

  public static void main(String[] args) {
    if (!Files.exists(Path.of("data", "meta.properties"))) {
      String[] format = {"format", "--config", CONFIG, "--cluster-id=" + Uuid.randomUuid()};
      StorageTool.execute(format, System.out);
    }
    Kafka.main(new String[] {CONFIG});
  }
}
