package io.tallystream.app.faults;

import static org.apache.kafka.common.protocol.ApiKeys.END_TXN;
import static org.apache.kafka.common.protocol.ApiKeys.HEARTBEAT;
import static org.apache.kafka.common.protocol.ApiKeys.INIT_PRODUCER_ID;
import static org.apache.kafka.common.protocol.ApiKeys.JOIN_GROUP;
import static org.apache.kafka.common.protocol.ApiKeys.SYNC_GROUP;
import static org.apache.kafka.common.protocol.Errors.COORDINATOR_LOAD_IN_PROGRESS;
import static org.apache.kafka.common.protocol.Errors.GROUP_AUTHORIZATION_FAILED;
import static org.apache.kafka.common.protocol.Errors.REBALANCE_IN_PROGRESS;
import static org.apache.kafka.common.protocol.Errors.UNKNOWN_SERVER_ERROR;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.settings.Exit;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Errors that a recovering broker gives, and that Kafka's clients did not expect. */
@WholeSuite
class BrokerErrorFaultTest {
  private static final String PROCESSORS = "StreamThread";

  @RegisterExtension final Scenario scenario = new Scenario();
  private Instance node;

  @Test
  void aNodeOutlastsThemButNotARefusal() throws Exception {
    Rig rig = scenario.closeLater(new Rig(1));
    BrokerErrors errors = rig.errorsFor("a");
    rig.addressesFor("a").forEach(scenario::set);
    node = scenario.run("node", "processors,sink");
    rig.addresses().forEach(scenario::set);
    scenario.begin();

    awaitGiven(
        errors.answer(END_TXN, PROCESSORS, UNKNOWN_SERVER_ERROR),
        errors.answer(INIT_PRODUCER_ID, PROCESSORS, UNKNOWN_SERVER_ERROR));
    for (String member : List.of(PROCESSORS, ".redis", ".mysql")) {
      scenario.awaitFlow();
      awaitGiven(
          errors.answer(HEARTBEAT, member, REBALANCE_IN_PROGRESS),
          errors.answer(SYNC_GROUP, member, COORDINATOR_LOAD_IN_PROGRESS),
          errors.answer(JOIN_GROUP, member, UNKNOWN_SERVER_ERROR),
          errors.answer(HEARTBEAT, member, UNKNOWN_SERVER_ERROR));
    }
    scenario.awaitFlow();
    scenario.compare();

    assertThat(node.isAlive()).isTrue();
    // Kafka's client sends a failed heartbeat again, whatever the error, so a join is refused.
    var unusedRebalance = errors.answer(HEARTBEAT, PROCESSORS, REBALANCE_IN_PROGRESS);
    var unusedRefusal = errors.answer(JOIN_GROUP, PROCESSORS, GROUP_AUTHORIZATION_FAILED);
    assertThat(node.exitStatus()).isEqualTo(Exit.FAILED);
    assertThat(node.output()).contains("Not authorized to access group");
  }

  private void awaitGiven(CompletableFuture<?>... answers) {
    CompletableFuture<Void> all = CompletableFuture.allOf(answers);
    scenario.until("the errors are given", () -> all.isDone() || !node.isAlive());
    assertThat(node.isAlive()).as("the node lives").isTrue();
  }
}
