package io.tallystream.app.faults;

import io.tallystream.app.faults.Proxy.Harm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A node's link to one server is bad, and its others are good. */
@WholeSuite
class NetworkFaultTest {
  @RegisterExtension final Scenario scenario = new Scenario();

  @Test
  void aNodeThatLosesOnlyKafkaLetsAnotherWriteItsShards() throws Throwable {
    Rig rig = scenario.closeLater(new Rig(1));
    start(rig, "a");
    scenario.begin();
    start(rig, "b");

    flowDespite(rig, "broker-0", Harm.HOLDS_BYTES);
  }

  /** No node takes over from one that is only slow, so the default timeouts must let it work. */
  @ParameterizedTest(name = "slow {0}")
  @ValueSource(strings = {"redis", "mysql", "broker-0"})
  void eventsFlowWhileEveryRoundTripIsSlow(String server) throws Throwable {
    Rig rig = scenario.closeLater(new Rig(1));
    start(rig, "a");
    scenario.begin();

    flowDespite(rig, server, Harm.DELAYS_BYTES);
  }

  private void start(Rig rig, String node) throws Exception {
    rig.addressesFor(node).forEach(scenario::set);
    scenario.run(node, "processors,sink").awaitRunning();
    rig.addresses().forEach(scenario::set);
  }

  private void flowDespite(Rig rig, String server, Harm harm) throws Throwable {
    var links = rig.proxies(link -> link.node().equals("a") && link.server().equals(server));
    Fault fault = Fault.network("a to " + server, harm, () -> links);
    scenario.time(fault.name(), () -> fault.act().around(scenario::awaitFlow));
    scenario.compare();
  }
}
