package io.tallystream.query.internal;

import io.tallystream.core.Layout;
import io.tallystream.core.Namespace;
import io.tallystream.query.RebuildingException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The calls of one read. Each checks, in the same script, that its shard is ready. */
public final class Reading {
  private static final Script COMMANDS = Script.loadRead(Reading.class, "commands.lua");

  /** How many fields, members or small commands one call may look up. */
  private static final int STEP = 1_000;

  /** One run of a script, less the key and the argument that {@code ready.lua} takes. */
  public record Call(int shard, List<String> keys, List<String> arguments) {}

  private final Redis redis;
  private final Namespace namespace;
  private final Layout layout;
  private final String track;
  private final List<String> needs;

  Reading(Redis redis, Namespace namespace, Layout layout) {
    this(redis, namespace, layout, "", List.of());
  }

  private Reading(
      Redis redis, Namespace namespace, Layout layout, String track, List<String> needs) {
    this.redis = redis;
    this.namespace = namespace;
    this.layout = layout;
    this.track = track;
    this.needs = needs;
  }

  /** The same, with the keys about activity being the named track's. That of logins has no name. */
  public Reading track(String name) {
    return new Reading(redis, namespace, layout, name, needs);
  }

  /**
   * The same, for a read of types of fact that a release has added. It is refused until the shard
   * has filled them in, while other reads go on.
   *
   * @param types their names, as checkpoints list them
   */
  public Reading needing(String... types) {
    return new Reading(redis, namespace, layout, track, List.of(types));
  }

  public Layout layout() {
    return layout;
  }

  public List<Integer> shards() {
    return IntStream.range(0, layout.shards()).boxed().toList();
  }

  public ShardKeys keys(int shard) {
    return new ShardKeys(namespace, shard).track(track);
  }

  /** Whether a read may use a scratch key. Kvrocks would write it to disk, under a global lock. */
  public boolean hasScratchKey(int shard) {
    return !redis.isKvrocks(keys(shard).scratch());
  }

  /** Runs the calls in one round trip to each server. */
  public List<Reply> run(Script script, List<Call> calls) {
    List<Script.Call> guarded = calls.stream().map(this::guard).toList();
    List<Reply> replies = script.runAll(redis, guarded).stream().map(Reply::new).toList();
    for (int i = 0; i < calls.size(); i++) {
      if (replies.get(i).isNil()) {
        throw new RebuildingException(
            "shard %d of %s is being rebuilt in Redis%s"
                .formatted(
                    calls.get(i).shard(),
                    namespace,
                    needs.isEmpty() ? "" : ", or has yet to fill in " + String.join(", ", needs)));
      }
    }
    return replies;
  }

  public List<Reply> run(Script script, Call call) {
    return run(script, List.of(call)).get(0).list();
  }

  /** Asks each subject's shard about it, all in one round trip, and gives each its replies. */
  public Map<String, List<Reply>> bySubject(
      List<String> subjects, BiFunction<ShardKeys, String, List<Command>> commands) {
    return bySubject(
        COMMANDS,
        subjects,
        (shard, own) ->
            call(
                shard,
                own.stream().flatMap(each -> commands.apply(keys(shard), each).stream()).toList()));
  }

  /** The same with a script of its own, which gives equally many replies for each subject. */
  public Map<String, List<Reply>> bySubject(
      Script script, List<String> subjects, BiFunction<Integer, List<String>, Call> call) {
    Map<Integer, List<String>> byShard =
        subjects.stream().distinct().collect(Collectors.groupingBy(layout::shardOf));
    List<Call> calls = new ArrayList<>();
    byShard.forEach((shard, own) -> calls.add(call.apply(shard, own)));
    Iterator<Reply> replies = run(script, calls).iterator();
    Map<String, List<Reply>> found = new HashMap<>();
    for (List<String> own : byShard.values()) {
      List<Reply> all = replies.next().list();
      Iterator<List<Reply>> each = Chunks.of(all, all.size() / own.size()).iterator();
      own.forEach(subject -> found.put(subject, each.next()));
    }
    return found;
  }

  /** Runs a few commands on every shard, in one round trip. */
  public List<Reply> onEveryShard(Function<ShardKeys, List<Command>> commands) {
    return onShards(shards(), commands);
  }

  /** The same on some shards. */
  public List<Reply> onShards(List<Integer> shards, Function<ShardKeys, List<Command>> commands) {
    return run(
        COMMANDS, shards.stream().map(shard -> call(shard, commands.apply(keys(shard)))).toList());
  }

  /** Runs each shard's own commands, in one round trip. */
  public Map<Integer, List<Reply>> byShard(Map<Integer, List<Command>> commands) {
    List<Call> calls = new ArrayList<>();
    commands.forEach((shard, own) -> calls.add(call(shard, own)));
    Iterator<Reply> replies = run(COMMANDS, calls).iterator();
    Map<Integer, List<Reply>> found = new HashMap<>();
    calls.forEach(call -> found.put(call.shard(), replies.next().list()));
    return found;
  }

  /** Runs any number of commands on one shard, in bounded steps. */
  public List<Reply> onShard(int shard, List<Command> commands) {
    int widest = commands.stream().mapToInt(each -> each.arguments().size()).max().orElse(1);
    List<Reply> replies = new ArrayList<>();
    for (List<Command> step : Chunks.of(commands, Math.max(1, STEP / Math.max(1, widest)))) {
      replies.addAll(run(COMMANDS, call(shard, step)));
    }
    return replies;
  }

  private static Call call(int shard, List<Command> commands) {
    List<String> arguments = new ArrayList<>();
    for (Command command : commands) {
      arguments.add(command.name());
      arguments.add(Integer.toString(command.arguments().size()));
      arguments.addAll(command.arguments());
    }
    return new Call(shard, commands.stream().map(Command::key).toList(), arguments);
  }

  private Script.Call guard(Call call) {
    String assumed =
        Layout.FORMAT
            + " "
            + layout.shards()
            + " "
            + layout.zone().getId()
            + " "
            + String.join(" ", needs);
    return new Script.Call(
        Stream.concat(Stream.of(keys(call.shard()).checkpoint()), call.keys().stream()).toList(),
        Stream.concat(Stream.of(assumed), call.arguments().stream()).toList());
  }
}
