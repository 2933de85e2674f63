package io.tallystream.ingest.replay;

/** One value of a row. Empty text means that there is none. */
record Cell(String text, Form form) {
  static final Cell EMPTY = new Cell("", Form.EXACT);

  /** How a value was written, which decides what it may be taken for. */
  enum Form {
    /** A JSON string or integer, or a constant. */
    EXACT,
    /** A JSON fraction or boolean. */
    LITERAL,
    /** A JSON object or array. */
    NESTED,
    /** In a table, between quotes. */
    QUOTED,
    /** In a table, without quotes. */
    BARE,
    /** In a table, with backslashes that may or may not be escapes. */
    BACKSLASHED
  }

  boolean isBlank() {
    return text.isBlank();
  }

  boolean isFromTable() {
    return form == Form.QUOTED || form == Form.BARE;
  }
}
