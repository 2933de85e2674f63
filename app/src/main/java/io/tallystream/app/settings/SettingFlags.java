package io.tallystream.app.settings;

import static io.tallystream.app.settings.Setting.CONFIG;
import static io.tallystream.app.settings.Setting.DATA;
import static io.tallystream.app.settings.Setting.KAFKA;
import static io.tallystream.app.settings.Setting.MYSQL;
import static io.tallystream.app.settings.Setting.NAMESPACE;
import static io.tallystream.app.settings.Setting.REDIS;
import static io.tallystream.app.settings.Setting.REPLICATION_FACTOR;
import static io.tallystream.app.settings.Setting.ROLES;
import static io.tallystream.app.settings.Setting.SHARDS;
import static io.tallystream.app.settings.Setting.ZONE;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** A picocli mixin that gives a command a flag for each setting that a client needs. */
public class SettingFlags {
  private final Map<Setting<?>, OptionSpec> options = new LinkedHashMap<>();

  @Option(
      names = "--setting",
      paramLabel = "NAME=VALUE",
      description = "Any setting, such as kafka.security.protocol=SSL.")
  private List<String> named = new ArrayList<>();

  /** Flags for every setting. */
  public static final class ForRun extends SettingFlags {
    @Override
    boolean offers(Setting<?> setting) {
      return true;
    }
  }

  /** Flags for a command that brings its own servers and runs every role. */
  public static final class ForUp extends SettingFlags {
    @Override
    boolean offers(Setting<?> setting) {
      return !List.of(KAFKA, REDIS, MYSQL, ROLES, REPLICATION_FACTOR).contains(setting);
    }
  }

  boolean offers(Setting<?> setting) {
    return List.of(CONFIG, DATA, KAFKA, REDIS, MYSQL, NAMESPACE, ZONE, SHARDS, REPLICATION_FACTOR)
        .contains(setting);
  }

  @Spec
  void addOptionsTo(CommandSpec mixin) {
    for (Setting<?> setting : Setting.all()) {
      if (offers(setting)) {
        options.put(setting, option(setting));
      }
    }
    options.values().forEach(mixin::addOption);
  }

  /** Reads the flags, the environment and the files. */
  public Settings load() {
    var flags = new ArrayList<Given>();
    options.forEach(
        (setting, option) -> {
          Object value = option.getValue();
          if (value != null) {
            flags.add(new Given(setting.name, value.toString(), setting.flag()));
          }
        });
    for (String pair : named) {
      String[] parts = pair.split("=", 2);
      if (parts.length < 2 || !parts[0].strip().matches("[\\w.-]+")) {
        throw new WrongCallException("--setting must be NAME=VALUE");
      }
      flags.add(new Given(parts[0].strip(), parts[1], "--setting " + parts[0].strip()));
    }
    return Settings.load(flags, System.getenv());
  }

  private static OptionSpec option(Setting<?> setting) {
    var option = OptionSpec.builder(setting.flag()).description(setting.description);
    if (setting.syntax.equals(Syntax.SWITCH)) {
      return option.type(Boolean.class).arity("0").build();
    }
    if (!setting.fallback.isEmpty()) {
      option.description(setting.description + " Default: " + setting.fallback);
    }
    return option.type(String.class).arity("1").paramLabel(setting.syntax.label()).build();
  }
}
