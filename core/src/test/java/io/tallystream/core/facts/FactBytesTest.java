package io.tallystream.core.facts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tallystream.core.Kind;
import java.time.LocalDate;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** These bytes are in users' topics and state folders. A change needs a migration. */
class FactBytesTest {
  private static final LocalDate DAY = LocalDate.of(2024, 5, 1);
  private static final long TIME = 1_714_557_600_000L;

  private final Set<FactType> pinned = EnumSet.noneOf(FactType.class);

  @Test
  void everyFactKeepsItsBytes() {
    pin(new ShardTotals(), new ShardTotals.Tally(1, 3, 2), "00", "01 01 03 02");
    pin(new Cutoff("u"), TIME, "01 0175", "01 8082e39cf331");
    pin(
        new Sweep(258),
        new Sweep.Cursor("u", new byte[] {5}),
        "02 0000000000000102",
        "01 0175 0105");
    pin(new ItemTotals("é"), new Counts(1, 2, 300, 4), "03 02c3a9", "01 01 02 ac02 04");
    pin(new ItemDay("i", DAY), new Counts(1, 2, 3, 0), "04 0169 004d84", "01 01 02 03 00");
    pin(
        new Reaction("u", Kind.LIKE, "i"),
        new Reaction.Latest(TIME, true),
        "05 0175 00 0169",
        "01 8082e39cf331 01");
    pin(
        new Reaction("u", Kind.FAVORITE, "i"),
        new Reaction.Latest(TIME, false),
        "05 0175 01 0169",
        "01 8082e39cf331 00");
    pin(
        new Visits("u", "i"),
        new Visits.Seen(TIME, List.of(new Visits.View("t", TIME - 5)), 2),
        "06 0175 0169",
        "01 8082e39cf331 02 01 0174 05");
    pin(new SpilledView("u", "i", "t"), TIME, "07 0175 0169 0174", "01 8082e39cf331");
    pin(new AnonymousView("i", "t"), TIME, "08 0169 0174", "01 8082e39cf331");
    pin(new Member("u"), new Member.Entry(300, DAY), "09 0175", "01 ac02 004d84");
    pin(new MemberName(300), "u", "0a ac02", "01 0175");
    pin(new MemberCount(), 301L, "0b", "01 ad02");
    pin(new ActiveDay(300, DAY), TIME, "0c ac02 004d84", "01 8082e39cf331");
    pin(new FirstDay(300, DAY), true, "0d ac02 004d84", "01");
    pin(new DayTotals(DAY), new DayTotals.Users(2, 1), "0e 004d84", "01 02 01");
    pin(new Sent("u", "c", "m"), TIME, "0f 0175 0163 016d", "01 8082e39cf331");
    pin(
        new Message("c", "m"),
        new Message.Posted("u", null, TIME),
        "10 0163 016d",
        "01 01 8082e39cf331 0175 00");
    pin(new Message("c", "m"), new Message.Retracted(), "10 0163 016d", "01 00");
    pin(new Marker("u", "c"), TIME, "11 0175 0163", "01 8082e39cf331");
    pin(new ChannelTotals("c"), 7L, "12 0163", "01 07");

    assertThat(pinned).containsExactly(FactType.values());
  }

  @Test
  void bytesFromALaterVersionAreRefusedByName() {
    assertThatThrownBy(() -> FactType.of(new byte[] {99}))
        .hasMessageContaining("newer Tallystream");
    assertThatThrownBy(() -> new Cutoff("u").codec().decode(new byte[] {2, 0}))
        .hasMessageContaining("newer Tallystream");
  }

  private <V> void pin(FactKey<V> key, V value, String keyHex, String valueHex) {
    var stored = new Fact(bytes(keyHex), bytes(valueHex));

    assertThat(key.encode()).as("%s", key).isEqualTo(bytes(keyHex));
    assertThat(key.codec().encode(value)).as("%s", value).isEqualTo(bytes(valueHex));
    assertThat(stored.key()).isEqualTo(key);
    assertThat(stored.value(key)).usingRecursiveComparison().isEqualTo(value);
    pinned.add(stored.type());
  }

  private static byte[] bytes(String hex) {
    return HexFormat.of().parseHex(hex.replace(" ", ""));
  }
}
