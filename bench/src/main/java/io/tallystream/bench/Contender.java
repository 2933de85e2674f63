package io.tallystream.bench;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import io.tallystream.core.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Something that is timed on the workload. */
sealed interface Contender {
  String name();

  Site site() throws IOException;

  /** Starts its processes, which will get backlogs of these sizes one after another. */
  List<Launched> start(Site site, List<Integer> backlogs) throws IOException;

  /** Waits until it has worked off a backlog. */
  default void await(Site site, List<Launched> own) {
    own.get(0).awaitLine();
  }

  /** Whether the items have an owner and tags. */
  default boolean described() {
    return true;
  }

  /** What it is sent for an event of the workload. */
  default Event given(Event event) {
    return event;
  }

  private static String[] arguments(String first, List<Integer> backlogs) {
    return Stream.concat(Stream.of(first), backlogs.stream().map(String::valueOf))
        .toArray(String[]::new);
  }

  /** Nodes of {@code tally run}, which write to both stores. */
  record Nodes(
      @Override String name,
      Build build,
      @Override boolean described,
      int shards,
      int count,
      int threads)
      implements Contender {
    /** One node with default settings. */
    static Nodes of(String name, Build build) {
      return new Nodes(name, build, true, Layout.DEFAULT.shards(), 1, 1);
    }

    Nodes onBareItems() {
      return new Nodes(name + ", bare items", build, false, shards, count, threads);
    }

    Nodes with(String what, int shards, int count, int threads) {
      return new Nodes(name + ", " + what, build, described, shards, count, threads);
    }

    @Override
    public Site site() throws IOException {
      return new Site(build, shards);
    }

    @Override
    public List<Launched> start(Site site, List<Integer> backlogs) {
      return IntStream.range(0, count)
          .mapToObj(
              node ->
                  node == 0
                      ? site.run("--threads", "" + threads)
                      : site.runAnother("--threads", "" + threads))
          .toList();
    }

    @Override
    public void await(Site site, List<Launched> own) {
      site.awaitShown();
    }

    /** Release 1.1 has no votes. A favorite is the nearest thing, and takes one fact fewer. */
    @Override
    public Event given(Event event) {
      return event.type() == EventType.VOTE && !build.equals(Build.THIS)
          ? new Event(
              EventType.FAVORITE, event.user(), event.item(), null, event.id(), null, event.time())
          : event;
    }
  }

  /** A consumer that writes to Redis. */
  record Handwritten(@Override String name, Baseline baseline) implements Contender {
    @Override
    public Site site() throws IOException {
      return new Site(Build.THIS);
    }

    @Override
    public List<Launched> start(Site site, List<Integer> backlogs) {
      var child =
          new Launched(
              Build.THIS.classPath(),
              List.of(),
              Baseline.class.getName(),
              site.variables(),
              arguments(baseline.name(), backlogs));
      child.awaitLine();
      return List.of(child);
    }
  }

  /** The job in the module beside this one. */
  record Flink(@Override String name) implements Contender {
    @Override
    public Site site() throws IOException {
      return new Site(Build.THIS);
    }

    @Override
    public List<Launched> start(Site site, List<Integer> backlogs) throws IOException {
      var child =
          new Launched(
              System.getProperty("flink.class.path"),
              List.of("--add-opens=java.base/java.util=ALL-UNNAMED"),
              "io.tallystream.bench.FlinkJob",
              site.variables(),
              arguments(Files.createDirectories(site.state()).toString(), backlogs));
      child.awaitLine();
      return List.of(child);
    }
  }
}
