package io.tallystream.processors.shard;

import static io.tallystream.facts.ActivityFacts.DAY_TOTALS;
import static io.tallystream.facts.ActivityFacts.FIRST_DAY;
import static io.tallystream.facts.ActivityFacts.MEMBER_NAME;
import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.MessageFacts.SENT;
import static io.tallystream.facts.ReactionFacts.REACTION_TOTALS;
import static io.tallystream.facts.ScoreFacts.ITEM_DAY;
import static io.tallystream.facts.ScoreFacts.ITEM_HOUR;
import static io.tallystream.facts.ScoreFacts.ITEM_TOTALS;
import static io.tallystream.facts.ScoreFacts.LISTING;
import static io.tallystream.facts.ScoreFacts.OWNED;
import static io.tallystream.facts.ShardFacts.CUTOFF;
import static io.tallystream.facts.ShardFacts.SWEEP;
import static io.tallystream.facts.ShardFacts.UPKEEP;
import static io.tallystream.facts.ViewFacts.ANONYMOUS_VIEW;
import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.core.Event;
import io.tallystream.core.EventType;
import io.tallystream.core.Layout;
import io.tallystream.facts.Counts;
import io.tallystream.facts.Fact;
import io.tallystream.facts.FactType;
import io.tallystream.facts.Scope;
import io.tallystream.facts.ScoreFacts.Score;
import io.tallystream.facts.ScoreFacts.ScoreKey;
import io.tallystream.facts.ShardFacts.Sweep;
import io.tallystream.facts.ShardFacts.Upkeep;
import io.tallystream.facts.Span;
import io.tallystream.facts.ViewFacts.AnonymousView;
import io.tallystream.processors.state.ExportSink;
import io.tallystream.processors.state.Routed;
import io.tallystream.simulation.MemoryStore;
import io.tallystream.testkit.AwkwardEvents;
import io.tallystream.testkit.Seed;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a shard does with facts that release 1.0 left, right or wrong. */
class ShardTest {
  private static final Layout LAYOUT = new Layout(1, ZoneOffset.UTC);
  private static final Instant NOW = Instant.parse("2024-06-01T12:57:00Z");
  private static final long THEN = NOW.toEpochMilli() - 60_000;
  private static final ScoreKey DAY = new ScoreKey("p", Span.of(LocalDate.of(2024, 6, 1)));

  private final MemoryStore store = new MemoryStore();

  @Test
  void aShardThatHasCountedVouchesOnlyForHoursThatNoEventCanHaveReached() {
    take(Parcels.of(new Routed(EventType.LIKE, "u", "p", "", "", THEN)));
    assertThat(store.withPrefix(ITEM_HOUR.prefix().toBytes())).isEmpty();

    take(Parcels.forget(Scope.HOURS, NOW.minus(Shard.HOURS_KEPT).toEpochMilli()));

    assertThat(audit().horizon(Scope.HOURS))
        .isEqualTo(Instant.parse("2024-06-01T14:00:00Z").toEpochMilli());
  }

  @Test
  void aSweepThatRelease1BeganIsFinished() {
    take(Parcels.of(new Routed(EventType.LIKE, "u", "p", "", "", THEN)));
    store.putAll(
        List.of(
            CUTOFF.fact("u", THEN),
            SWEEP.fact(0L, new Sweep("u", new byte[0], "", 0, 0, 0)),
            UPKEEP.fact("", new Upkeep(0, 1, 0, 0))));

    take();

    assertThat(store.withPrefix(new byte[0]))
        .map(Fact::tag)
        .containsExactly(UPKEEP.tag(), CUTOFF.tag());
  }

  @Test
  void viewsWithoutTokensInADayOfRelease1AreRightAndExportedAsABaseline() {
    Score three = Score.plain(Counts.of(0, 0, 3, 0));
    store.putAll(
        List.of(
            ITEM_TOTALS.fact(ScoreKey.of("p"), three),
            ITEM_DAY.fact(DAY, three),
            ANONYMOUS_VIEW.fact(new AnonymousView("p", "t"), THEN)));
    List<Event> events = new ArrayList<>();

    audit().export(new ExportSink("here", NOW, events::add));

    assertThat(findings()).isEmpty();
    assertThat(events)
        .hasSize(2)
        .contains(Event.baseline("p", 0, 0, 2).on(DAY.span().day()).withId("~views-here").at(NOW));
  }

  @Test
  void everyKindOfDerivedFactIsRecountedAndMended() {
    AwkwardEvents.generate(Seed.VALUE, 300, NOW).stream()
        .map(
            event ->
                Routed.of(
                    event,
                    requireNonNullElse(
                        event.id(),
                        event.user() == null && event.channel() == null ? "" : "~" + event.time())))
        .forEach(event -> take(event.write(Parcels.ofMany()).toBytes()));
    assertThat(findings()).isEmpty();

    for (FactType<?, ?> type :
        List.of(
            ITEM_TOTALS,
            LISTING,
            OWNED,
            REACTION_TOTALS,
            FIRST_DAY,
            MEMBER_NAME,
            DAY_TOTALS,
            SENT,
            CHANNEL_TOTALS)) {
      Fact lost = store.withPrefix(type.prefix().toBytes()).findFirst().orElse(null);
      if (lost != null) {
        store.putAll(List.of(new Fact(lost.key(), null)));
        assertThat(findings()).map(Audit.Finding::type).contains(type.toString());
        repair();
        assertThat(store.get(lost.key())).as("the mended %s", type).isNotNull();
      }
    }
  }

  @Test
  void whatAnEraseMissedIsFoundAndSwept() {
    take(Parcels.of(new Routed(EventType.LIKE, "u", "p", "", "", THEN)));
    store.putAll(List.of(CUTOFF.fact("u", THEN)));

    assertThat(findings()).map(Audit.Finding::key).containsExactly("u");
    repair();

    assertThat(store.get(ITEM_TOTALS.encodeKey(ScoreKey.of("p")))).isNull();
  }

  private void repair() {
    take(findings().stream().map(Audit.Finding::mend).toArray(byte[][]::new));
    assertThat(findings()).isEmpty();
  }

  private void take(byte[]... parcels) {
    var shard = new Shard(store, LAYOUT, Shard.Limits.oneOf(() -> 1));
    Stream.of(parcels)
        .forEach(parcel -> shard.take(parcel, NOW.toEpochMilli(), (event, effect) -> {}));
    while (shard.isSweeping()) {
      shard.step();
    }
    shard.flush();
  }

  private Audit audit() {
    var copy = new MemoryStore();
    copy.putAll(store.withPrefix(new byte[0]).toList());
    return new Audit(copy, new MemoryStore(), LAYOUT);
  }

  private List<Audit.Finding> findings() {
    List<Audit.Finding> findings = new ArrayList<>();
    audit().verify(findings::add);
    return findings;
  }
}
