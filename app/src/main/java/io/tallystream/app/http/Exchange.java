package io.tallystream.app.http;

import io.javalin.http.Context;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.server.Request;

/** One request that has been let in, and its reply. */
public final class Exchange {
  /** The most bytes in a request's body. */
  public static final int MAX_BODY_BYTES = 8 << 20;

  /** The longest that a request may ask to be held. */
  public static final Duration MAX_WAIT = Duration.ofMinutes(2);

  private final Context context;
  private final Parameters parameters;
  private final byte[] body;
  private final Executor threads;
  private final Access access;
  private CompletableFuture<?> answered = CompletableFuture.completedFuture(null);

  Exchange(Context context, Parameters parameters, byte[] body, Executor threads, Access access) {
    this.access = access;
    this.context = context;
    this.parameters = parameters;
    this.body = body;
    this.threads = threads;
  }

  public Parameters parameters() {
    return parameters;
  }

  /** For headers, path parameters, the status, and replies that are not JSON. */
  public Context context() {
    return context;
  }

  /** The body of a POST, whatever its {@code Content-Type}. */
  public byte[] body() {
    return body;
  }

  /** Refuses the request if there are admin keys and it has none of them. */
  public void requireAdmin(String deed) {
    access.checkAdmin(context, deed);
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
    answered = outcome.whenCompleteAsync((value, failure) -> {}, threads).thenAccept(then);
  }

  /** Like {@link #later}, for a long poll: the outcome is cancelled if the client hangs up. */
  public <T> void hold(CompletableFuture<T> outcome, Consumer<T> then) {
    hold(outcome, then, unheard -> {});
  }

  /** Like {@link #hold}; an outcome that came too late to be cancelled goes to {@code undo}. */
  <T> void hold(CompletableFuture<T> outcome, Consumer<T> then, Consumer<T> undo) {
    HangUp watch = HangUp.watch(request(context), () -> outcome.cancel(false));
    answered =
        outcome
            .handleAsync((value, failure) -> watch.stop(), threads)
            .thenAccept(
                gone -> {
                  if (!gone) {
                    then.accept(outcome.join());
                    return;
                  } else if (!outcome.isCompletedExceptionally()) {
                    undo.accept(outcome.join());
                  }
                  throw new Problem(
                      400, "the client closed its end of the connection while waiting");
                });
  }

  /** Lets the route answer, and completes when it has. */
  CompletableFuture<?> answerBy(Route route) {
    route.handler().accept(this);
    return answered;
  }

  /** The server's threads, for blocking work that follows a future. */
  Executor threads() {
    return threads;
  }

  /** Jetty's own request, which can be read without a thread. */
  static Request request(Context context) {
    return ServletContextRequest.getServletContextRequest(context.req());
  }
}
