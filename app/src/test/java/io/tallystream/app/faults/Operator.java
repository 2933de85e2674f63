package io.tallystream.app.faults;

import static io.tallystream.testkit.AwkwardEvents.HORIZONS;

import io.tallystream.app.Pipeline;
import io.tallystream.app.settings.Exit;
import io.tallystream.core.Event;
import io.tallystream.core.EventJson;
import io.tallystream.testkit.Checker;
import io.tallystream.testkit.Journal;
import io.tallystream.testkit.Model;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

/**
 * What an operator does while faults strike: bans a spammer, loads a batch and undoes or confirms
 * it, moves a horizon twice, and exports. Each command is tried until it succeeds.
 */
final class Operator {
  private static final int SPAM = 900;
  private static final int SAMPLE = 10;
  private static final Instant SPAMMED = Instant.parse("2024-10-28T22:30:00Z");

  private final Scenario scenario;
  private final Pipeline reader;
  private final Random random;
  private final List<Path> exports = new ArrayList<>();
  private int rounds;

  Operator(Scenario scenario, Pipeline reader, Random random) {
    this.scenario = scenario;
    this.reader = reader;
    this.random = random;
  }

  /** One round's work. The horizon moves once while the batch is open, and once after it. */
  Fault round() {
    int round = ++rounds;
    String scope = Model.SCOPES.get(random.nextInt(Model.SCOPES.size()));
    int first = random.nextInt(HORIZONS.size() - 1);
    boolean confirms = random.nextInt(3) == 0;
    boolean pardons = random.nextBoolean();
    String spammer = "spammer" + round;
    String batch = "load-" + round;
    Load load = scenario.load();
    return new Fault(
        "%s of a batch, a ban, and %s forgotten twice"
            .formatted(confirms ? "confirm" : "undo", scope),
        theWhile -> {
          load.send(IntStream.range(0, SPAM).mapToObj(n -> spam(spammer, n)).toList());
          load.send(List.of(Event.ban(spammer).at(SPAMMED)));
          open(batch);
          // This ban's end stands only if the batch does.
          load.sendInBatch(batch, List.of(Event.unban(spammer).at(SPAMMED.plusSeconds(1))));
          forget(scope, HORIZONS.get(first));
          scenario.awaitFlow();
          load.endBatch(
              reader::awaitShown,
              () ->
                  run(
                      confirms
                          ? List.of("confirm", batch)
                          : List.of("undo", batch, "--yes", "--wait")),
              confirms ? Journal::confirm : Journal::undo);
          forget(scope, HORIZONS.get(first + 1), "--wait");
          load.send(
              List.of(
                  (pardons ? Event.unban(spammer) : Event.ban(spammer))
                      .at(SPAMMED.plusSeconds(2))));
          exports.add(
              Files.writeString(scenario.folder(batch + "-export.jsonl"), run(List.of("export"))));
        });
  }

  /** Every export goes back into its own namespace, the last one twice, and changes no answer. */
  void replayExports(long seed) {
    exports.add(exports.get(exports.size() - 1));
    exports.forEach(file -> run(List.of("replay", file.toString(), "--wait")));
    scenario.awaitQuiet();
    var checker = new Checker(scenario.load().model(), seed);
    checker.checkMysql(scenario.setting("mysql"));
    checker.checkRedisSample(scenario.api(), SAMPLE);
  }

  private void open(String batch) throws IOException {
    Event first = Event.like(batch, "abc").at(SPAMMED);
    Path file = Files.write(scenario.folder(batch + ".jsonl"), EventJson.write(first));
    run(List.of("replay", file.toString(), "--batch=" + batch));
    scenario.load().openBatch(batch, first);
  }

  private void forget(String scope, LocalDate day, String... flags) {
    var command = new ArrayList<>(List.of("forget", scope, "--before=" + day, "--yes"));
    command.addAll(List.of(flags));
    scenario.load().forget(scope, day, () -> run(command));
  }

  /** Gives what the command printed. */
  private String run(List<String> command) {
    var last = new AtomicReference<Pipeline.Run>();
    scenario.until(
        String.join(" ", command) + " succeeds",
        () -> {
          last.set(reader.tally(command.toArray(String[]::new)));
          if (last.get().status() != Exit.DONE) {
            System.out.println(
                "FAULT   to be tried again: " + command + ": " + last.get().err().strip());
          }
          return last.get().status() == Exit.DONE;
        });
    return last.get().out();
  }

  private static Event spam(String user, int n) {
    String item = "i" + (30 + n / 3 % 100);
    Event event =
        switch (n % 3) {
          case 0 -> Event.like(user, item);
          case 1 -> Event.react(user, item, "r" + n / 300);
          default -> Event.vote(user, item, "v" + n / 300, n % 7 - 3);
        };
    return event.at(SPAMMED.minusSeconds(n * 600L));
  }
}
