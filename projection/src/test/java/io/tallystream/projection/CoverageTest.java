package io.tallystream.projection;

import static io.tallystream.facts.MessageFacts.CHANNEL_TOTALS;
import static io.tallystream.facts.ShardFacts.CUTOFF;
import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.projection.Follower.Refused;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A store that has always shown channel totals comes to show cutoffs too. */
class CoverageTest extends Rig {
  private String generation;

  @BeforeEach
  void fillWithoutCutoffs() throws Refused {
    for (long n = 1; n <= 200; n++) {
      log.add(CHANNEL_TOTALS.fact("c", n));
      log.add(CUTOFF.fact("u" + n, n));
    }
    log.add(CUTOFF.fact("u1", null));
    store.types = Set.of(CHANNEL_TOTALS);
    attach();
    run(200);
    generation = stored().generation();
    store.types = Set.of(CHANNEL_TOTALS, CUTOFF);
    factsPerPoll = 7;
  }

  @Test
  void theRefillSurvivesRestartsWhileTheRestStaysReadyAndFresh() throws Refused {
    batching = new Batching(5, Duration.ZERO);
    long count = 200;
    for (int step = 0; !stored().coverage().missingFrom(store).isEmpty(); step++) {
      assertThat(step).isLessThan(200);
      if (step % 17 == 0) {
        attach();
      }
      log.add(CHANNEL_TOTALS.fact("c", ++count));
      log.add(CUTOFF.fact("u2", count));
      run(100);

      assertThat(stored().ready()).isTrue();
      assertThat(shown(CHANNEL_TOTALS, "c")).isBetween(Math.max(200, count - 15), count);
    }
    assertThat(store.facts).as("whole as soon as it says so").hasSize(200);

    run(1_000);
    assertThat(shown(CUTOFF, "u1")).isNull();
    assertThat(shown(CUTOFF, "u2")).isEqualTo(count);
    assertThat(stored().generation()).isEqualTo(generation);
  }

  @Test
  void aCheckpointOfTheFirstReleaseLacksOnlyWhatIsMappedLate() throws Refused {
    store.fields.put("stamp", "written by 1.0");
    assertThat(stored().coverage().missingFrom(store)).isEmpty();

    store.late = Set.of(CUTOFF);
    attach();
    run(20_000);

    assertThat(store.facts).hasSize(200);
    assertThat(stored().coverage().projected()).contains("cutoff");
  }

  @Test
  void anOlderWriterStrikesOffWhatItDoesNotMap() throws Refused {
    attach();
    run(20_000);
    store.types = Set.of(CHANNEL_TOTALS);
    attach();
    log.add(CUTOFF.fact("missed", 1L));
    run(3_000);

    store.types = Set.of(CHANNEL_TOTALS, CUTOFF);
    assertThat(stored().coverage().missingFrom(store)).containsExactly("cutoff");
    attach();
    run(20_000);

    assertThat(shown(CUTOFF, "missed")).isEqualTo(1);
  }

  @Test
  void aRefillThatOutlastsTombstonesEndsInARebuild() throws Refused {
    attach();
    run(1_500);
    now += Duration.ofDays(8).toMillis();
    attach();
    run(100);
    assertThat(stored().generation()).isEqualTo(generation);

    now += Duration.ofDays(2).toMillis();
    attach();

    assertThat(stored().generation()).isNotEqualTo(generation);
  }
}
