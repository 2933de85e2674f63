package io.tallystream.ingest.replay;

import io.tallystream.core.Text;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A field of an event, with the column names that stand for it. A new name can change which columns
 * an old file maps, and with them its derived ids.
 */
enum Field {
  TYPE("eventtype event action kind"),
  USER("userid uid username personid memberid customerid visitorid actor actorid sender senderid"),
  ITEM("itemid contentid postid articleid productid videoid"),
  CHANNEL("channelid room roomid chatid conversationid"),
  ID("eventid messageid"),
  TEXT("body message"),
  TIME("timestamp ts date datetime eventtime createdat occurredat likedat viewedat sentat");

  private static final Pattern PUNCTUATION = Pattern.compile("[\\h_.@-]");

  private final String label = name().toLowerCase(Locale.ROOT);
  private final String synonyms;

  Field(String synonyms) {
    this.synonyms = " " + label + " " + synonyms + " ";
  }

  static Field named(String label) {
    for (Field field : values()) {
      if (field.label.equalsIgnoreCase(label.strip())) {
        return field;
      }
    }
    throw new MappingException(
        Text.quote(label) + " is not a field; they are type, user, item, channel, id, text, time");
  }

  /** Whether a column's name, in any case and punctuation, is a usual one for this field. */
  boolean goesBy(String column) {
    String bare = PUNCTUATION.matcher(column).replaceAll("").toLowerCase(Locale.ROOT);
    return synonyms.contains(" " + bare + " ");
  }

  @Override
  public String toString() {
    return label;
  }
}
