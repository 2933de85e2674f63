package io.tallystream.app.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import io.tallystream.app.Pipeline;
import io.tallystream.core.Event;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Looking up one item, user or channel, which needs no namespace of its own. */
class DashboardLookUpsTest {
  private static final Instant NOON = Instant.parse("2025-07-01T12:00:00Z");

  private final Browser browser = Browser.shared();
  private final Pipeline pipeline = Pipeline.shared();
  private Front front;

  @BeforeEach
  void start() throws IOException {
    front = new Front();
    front.passTo(pipeline.api().port());
  }

  @AfterEach
  void stop() {
    browser.leave();
    browser.becomeDesktop();
    front.close();
  }

  @Test
  void unreadChannelsComeFirstHoweverOldTheyAre() {
    List<Event> events = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      String channel = "dash-room-" + i;
      events.add(Event.message("dash-host", channel, "hello").at(NOON.plusSeconds(i)));
      events.add(Event.join("dash-busy", channel).at(NOON.plusSeconds(i < 3 ? -1 : i)));
    }
    pipeline.publish(events);
    browser.open(front.port(), "user=dash-busy");
    browser.awaitText("#user", "3 unread in the inbox", "unread ones first: 100");
    assertThat(browser.texts("#person li button"))
        .startsWith("dash-room-2", "dash-room-1", "dash-room-0", "dash-room-119");
  }

  /** The top's own loop is held up throughout, so only the item's panel can have refreshed it. */
  @Test
  void theTopAgreesWithALikeAndAHideAtOnce() {
    pipeline.publish(
        List.of(
            Event.describe("dash-hit", "dash-host", List.of("dash-tag")),
            Event.like("dash-fan", "dash-hit")));
    browser.open(front.port(), "item=dash-hit&as=dash-ada&tag=dash-tag&over=all");
    browser.awaitText("#top", "dash-hit\n1");
    browser.evaluate("Object.defineProperty(document, 'hidden', {value: true}) && null");
    browser.click("#like");
    browser.awaitText("#top", "dash-hit\n2");

    pipeline.publish(List.of(Event.hide("dash-hit")));
    browser.evaluate("import('./dashboard/item.js').then(({showItem}) => showItem())");
    browser.awaitText("#item", "is hidden");
    browser.awaitText("#top", "No likes with this tag");
  }

  @Test
  void aChannelStaysWhereItWasScrolledAndShowsTheNamespacesTime() {
    pipeline.publish(
        IntStream.range(0, 40)
            .mapToObj(i -> Event.message("dash-host", "dash-long", "#" + i).at(NOON.plusSeconds(i)))
            .toList());
    browser.open(front.port(), "channel=dash-long");
    browser.awaitText("#channel", "40 messages", "2025-07-01 14:00:39 CEST");
    browser.evaluate("document.querySelector('#channel ul').scrollTop = 500");
    String place =
        """
        Math.round([...document.querySelectorAll('#channel li')].at(-25).offsetTop
            - document.querySelector('#channel ul').scrollTop)""";
    Object before = browser.evaluate(place);

    pipeline.publish(List.of(Event.message("dash-host", "dash-long", "new")));
    browser.awaitText("#channel", "41 messages");
    assertThat(browser.evaluate(place)).isEqualTo(before);
  }

  @Test
  void whileTheServiceHangsAnotherUserIsLoading() {
    pipeline.publish(List.of(Event.like("dash-first", "dash-liked")));
    browser.open(front.port(), "user=dash-first");
    browser.awaitText("#user", "dash-first", "dash-liked");
    front.hang("/v1/streak");
    browser.enter("user", "dash-second");
    browser.awaitText("#user", "Loading…");
    assertThat(browser.text("#user")).doesNotContain("dash-first", "dash-liked");
  }

  @Test
  void aLinkOpensOnItsUserOnAPhone() throws IOException {
    pipeline.publish(List.of(Event.like("dash-linked", "dash-liked")));
    browser.becomePhone();
    browser.open(front.port(), "item=dash-liked&user=dash-linked");
    browser.awaitText("#item", "Last liked by");
    browser.awaitText("#days", "favorites");
    browser.awaitText("#user", "1 like");
    browser.await(
        "(top => top >= 0 && top < 450)(document.querySelector('#user h3').getBoundingClientRect().top)",
        true);
    browser.photograph("phone-link");
  }

  @Test
  void ofAMistypedIdNothingIsKnown() throws IOException {
    pipeline.publish(List.of(Event.view("dash-lurker", "dash-seen")));
    browser.open(front.port(), "item=dash-typo&user=dash-typo&channel=dash-typo");
    for (String panel : List.of("#item", "#user", "#channel")) {
      browser.awaitText(panel, "Nothing is known of “dash-typo”");
      assertThat(browser.text(panel)).doesNotContain("0");
    }
    browser.photograph("unknown");

    browser.enter("user", "dash-lurker");
    browser.awaitText("#user", "0 likes");
  }
}
