package io.tallystream.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EventJsonTest {
  private static final ZoneId BERLIN = ZoneId.of("Europe/Berlin");

  private static Event read(String json) {
    return read(json.replace('\'', '"').getBytes(UTF_8));
  }

  private static Event read(byte[] bytes) {
    return EventJson.read(bytes, EventType.LIKE, BERLIN);
  }

  @Test
  void anIntegerOfAnySizeStandsForItsDigits() {
    assertThat(read("{'user':123456789012345678901234567890,'item':-4029704725707465084}"))
        .isEqualTo(Event.like("123456789012345678901234567890", "-4029704725707465084"));
  }

  @Test
  void unknownFieldsAreIgnoredAndEmptyOnesAreAbsent() {
    assertThat(
            read(
                "\uFEFF{'type':'','user':'a','item':'p','id':null,'time':'','x':{'user':[1]}}\r\n"))
        .isEqualTo(Event.like("a", "p"));
  }

  @Test
  void aFieldThatTheTypeDoesNotUseIsIgnoredWhateverItHolds() {
    assertThat(read("{'user':'a','item':'p','channel':{'name':'web'},'text':true}"))
        .isEqualTo(Event.like("a", "p"));
    assertThat(read("{'type':'retract','channel':'c','id':'m','user':['a']}"))
        .isEqualTo(Event.retract("c", "m"));
  }

  @Test
  void whatIsWrittenReadsBackTheSame() {
    Event event =
        Event.message("é \"a\"", "👍\n", "\0\u2028")
            .withId(" 007")
            .at(Instant.ofEpochMilli(1_700_000_000_123L));

    assertThat(read(EventJson.write(event))).isEqualTo(event);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          1714557600                          | 2024-05-01T10:00:00.000Z
          1714557600.1239                     | 2024-05-01T10:00:00.123Z
          1.7145576E9                         | 2024-05-01T10:00:00.000Z
          1714557600123                       | 2024-05-01T10:00:00.123Z
          1714557600123999                    | 2024-05-01T10:00:00.123Z
          1714557600123999999                 | 2024-05-01T10:00:00.123Z
          '1714557600'                        | 2024-05-01T10:00:00.000Z
          '2024-05-01T10:00:00.123999Z'       | 2024-05-01T10:00:00.123Z
          '2024-05-01T12:00:00,5+02:00'       | 2024-05-01T10:00:00.500Z
          '2024-05-01T12:00+0200'             | 2024-05-01T10:00:00.000Z
          '2024-05-01 05:00:00-05'            | 2024-05-01T10:00:00.000Z
          '2024-05-01T12:00:00'               | 2024-05-01T10:00:00.000Z
          '20240501T100000Z'                  | 2024-05-01T10:00:00.000Z
          '2024-05-01'                        | 2024-04-30T22:00:00.000Z
          '1980-01-01T00:00:00Z'              | 1980-01-01T00:00:00.000Z
          """)
  void timesAreKeptToTheMillisecond(String given, String meant) {
    assertThat(Times.format(read("{'user':'a','item':'p','time':" + given + "}").time()))
        .isEqualTo(meant);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          ``                                          | the record is empty
          ` `                                         | must be a JSON object
          [1]                                         | must be a JSON object
          {'user':'a'                                 | not JSON
          {'user':'a','item':'p'} {}                  | more than one JSON value
          {'item':'p'}                                | user is missing
          {'type':'retract','channel':'c'}            | id is missing
          {'type':'poke\\n','user':'a'}               | type "poke\\n" is not one of like,
          {'user':1.2E+18,'item':'p'}                 | user must be a string or an integer, not the decimal number
          {'user':true,'item':'p'}                    | user must be a string or an integer, not true
          {'type':'view','user':{},'item':'p'}        | user must be a string or an integer, not an object
          {'user':'\\ud83d','item':'p'}               | user holds half of a surrogate pair
          {'user':'a','item':'p','time':'03/04/2024'} | is neither ISO 8601 nor an epoch number
          {'user':'a','item':'p','time':'2024-02-30'} | is neither ISO 8601 nor an epoch number
          {'user':'a','item':'p','time':20240501}     | is before 1980
          {'user':'a','item':'p','time':-1}           | is before 1980
          {'user':'a','item':'p','time':1e40}         | is too large
          {'user':'a','item':'p','time':1e999999999}  | is neither ISO 8601 nor an epoch number
          {'user':'a','item':'p','time':[]}           | time must be a string or a number
          """)
  void aBrokenRuleIsNamed(String json, String reason) {
    assertThatThrownBy(() -> read(json))
        .isInstanceOf(InvalidEventException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void anOverlongEncodingIsNotUtf8() {
    byte[] bytes = "{\"item\":\"p\",\"user\":\"..\"}".getBytes(UTF_8);
    bytes[20] = (byte) 0xC1;
    bytes[21] = (byte) 0xA1;

    assertThatThrownBy(() -> read(bytes)).hasMessage("the record is not UTF-8");
  }

  @Test
  void limitsCountBytes() {
    assertThat(Event.like("é".repeat(127) + "a", "👍".repeat(128)).user()).hasSize(128);
    assertThatThrownBy(() -> Event.login("é".repeat(128)))
        .hasMessage("user is 256 bytes; the limit is 255");
    assertThatThrownBy(() -> Event.view(null, "👍".repeat(128) + "a"))
        .hasMessage("item is 513 bytes; the limit is 512");
    assertThatThrownBy(() -> Event.message(null, "c", "a".repeat(16_385)))
        .hasMessage("text is 16385 bytes; the limit is 16384");
    assertThatThrownBy(() -> read(new byte[65_537]))
        .hasMessage("the event is 65537 bytes; the limit is 65536");
  }
}
