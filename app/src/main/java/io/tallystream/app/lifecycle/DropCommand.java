package io.tallystream.app.lifecycle;

import io.tallystream.app.servers.Connections;
import io.tallystream.app.servers.Teardown;
import io.tallystream.app.settings.Exit;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.SettingFlags;
import io.tallystream.app.settings.Settings;
import io.tallystream.app.settings.WrongCallException;
import io.tallystream.core.Namespace;
import io.tallystream.sink.MysqlTables;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/**
 * Every server is asked before anything is deleted, and a drop that is cut short can be run again.
 */
@Command(
    name = "drop",
    description = {
      "Delete a namespace's topics, groups, Redis keys and MySQL tables, for good.",
      "It needs --namespace, and refuses while one of the namespace's nodes runs."
    })
public final class DropCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(names = "--yes", description = "Do not ask.")
  private boolean yes;

  @Mixin private SettingFlags flags;

  @Override
  public Integer call() {
    if (!spec.commandLine().getParseResult().hasMatchedOption("--namespace")) {
      throw new WrongCallException("name the namespace to drop, with the flag --namespace");
    }
    Settings settings = flags.load();
    Namespace namespace = settings.get(Setting.NAMESPACE);
    try (var opened = new Teardown()) {
      Connections servers = opened.add(Connections.open(settings));
      NamespaceTopics kafka = opened.add(new NamespaceTopics(servers.kafka()));
      Optional<MysqlTables> mysql =
          settings.find(Setting.MYSQL).map(url -> opened.add(new MysqlTables(url, namespace)));
      var redis = new NamespaceKeys(servers.redis(), namespace);
      kafka.requireUnused();
      redis.checkServers();
      mysql.ifPresent(MysqlTables::names);
      if (!yes) {
        Consent.ask(
            "All data of namespace %s will be deleted, from %s, Redis at %s%s"
                .formatted(
                    namespace,
                    servers.kafka(),
                    servers.redis(),
                    mysql.isPresent() ? " and MySQL" : ""));
        kafka.requireUnused();
      }
      int groups = kafka.deleteGroups();
      long keys = redis.deleteAll();
      String tables =
          mysql
              .map(it -> it.drop() + " tables and views")
              .orElse("no tables, since mysql is not set");
      int topics = kafka.deleteTopics();
      spec.commandLine()
          .getOut()
          .printf(
              "Deleted from namespace %s: %d topics, %d groups, %d keys and %s.%n",
              namespace, topics, groups, keys, tables);
      return Exit.DONE;
    }
  }
}
