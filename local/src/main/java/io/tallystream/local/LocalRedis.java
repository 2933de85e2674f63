package io.tallystream.local;

import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Redis, Valkey or Kvrocks, with a generated password. */
public final class LocalRedis extends LocalServer {
  private static final Pattern READY = Pattern.compile("Ready to accept connections|Sentinel ID");

  private final RedisKind kind;
  private final String password;

  private LocalRedis(
      RedisKind kind,
      Folder folder,
      int port,
      String password,
      List<String> flags,
      String[] lines) {
    super(launch(kind, folder, port, password, flags, lines));
    this.kind = kind;
    this.password = password;
  }

  /** Starts Redis. Each of {@code config} is a line of its settings file, and overrides ours. */
  public static LocalRedis start(Path folder, int port, String... config) {
    return start(RedisKind.REDIS, folder, port, config);
  }

  /** The same for either kind of server. */
  public static LocalRedis start(RedisKind kind, Path folder, int port, String... config) {
    var home = Folder.create(folder);
    return new LocalRedis(kind, home, port, home.password(), List.of(), config);
  }

  /** Starts another server with this one's password, as a replica or a cluster node needs. */
  public LocalRedis startPeer(Path folder, int port, String... config) {
    return new LocalRedis(kind, Folder.create(folder), port, password, List.of(), config);
  }

  /** Starts a Sentinel that asks for this server's password. */
  public LocalRedis startSentinel(Path folder, int port, String... config) {
    return new LocalRedis(
        kind, Folder.create(folder), port, password, List.of("--sentinel"), config);
  }

  public RedisKind kind() {
    return kind;
  }

  public String password() {
    return password;
  }

  /** The server's address, with its password. Kvrocks has no users. */
  public URI uri() {
    String user = kind == RedisKind.REDIS ? "default" : "";
    return URI.create("redis://" + user + ":" + password + "@" + Ports.LOOPBACK + ":" + port());
  }

  private static Launch launch(
      RedisKind kind,
      Folder folder,
      int port,
      String password,
      List<String> flags,
      String[] lines) {
    String file = kind.program.folder + ".conf";
    String ours = Folder.resource(file).replace("${password}", password);
    String config = ours + "port " + port + "\n" + String.join("\n", lines) + "\n";
    var command = new ArrayList<String>();
    command.add(Installer.ofThisMachine().provide(kind.program, folder).toString());
    if (kind == RedisKind.KVROCKS) {
      command.add("--config");
    }
    command.add(folder.write(file, config).toString());
    command.addAll(flags);
    return new Launch(kind.toString(), folder, List.of(port), command, READY);
  }
}
