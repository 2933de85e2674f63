package io.tallystream.app.http;

import io.javalin.http.Context;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;

/** One request that has been let in, and its reply. */
public final class Exchange {
  /** The most bytes in a request's body. */
  public static final int MAX_BODY_BYTES = 8 << 20;

  /** The longest that a request may ask to be held. */
  public static final Duration MAX_WAIT = Duration.ofMinutes(2);

  private final Context context;
  private final Parameters parameters;
  private final Executor threads;

  Exchange(Context context, Parameters parameters, Executor threads) {
    this.context = context;
    this.parameters = parameters;
    this.threads = threads;
  }

  public Parameters parameters() {
    return parameters;
  }

  /** For headers, path parameters, the status, and replies that are not JSON. */
  public Context context() {
    return context;
  }

  /** The body, whatever its {@code Content-Type}. It can be read once. */
  public byte[] body() {
    if (context.req().getContentLengthLong() > MAX_BODY_BYTES) {
      throw tooLarge();
    }
    try {
      byte[] body = context.req().getInputStream().readNBytes(MAX_BODY_BYTES + 1);
      if (body.length > MAX_BODY_BYTES) {
        throw tooLarge();
      }
      return body;
    } catch (IOException e) {
      throw new Problem(400, "the body broke off: " + e.getMessage());
    }
  }

  /** Replies with JSON, and 200 unless another status has been set. */
  public void reply(Object json) {
    context.contentType("application/json").result(Json.bytes(json));
  }

  /**
   * Frees this thread, and calls {@code then} on one of the server's when the outcome is there, so
   * that a slow client never holds up whoever completed it. A failure becomes a problem.
   */
  public <T> void later(CompletableFuture<T> outcome, Consumer<T> then) {
    context.future(
        () -> outcome.whenCompleteAsync((value, failure) -> {}, threads).thenAccept(then));
  }

  /** The server's threads, for blocking work that follows a future. */
  Executor threads() {
    return threads;
  }

  private static Problem tooLarge() {
    return new Problem(413, "the body exceeds the limit of " + MAX_BODY_BYTES + " bytes");
  }
}
