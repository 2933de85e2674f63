package io.tallystream.app.http;

import io.javalin.Javalin;
import io.javalin.compression.CompressionStrategy;
import io.javalin.config.JavalinConfig;
import io.javalin.http.Context;
import io.javalin.http.HandlerType;
import io.javalin.http.HttpResponseException;
import io.javalin.util.JavalinException;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import io.tallystream.core.TallyException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.util.thread.QueuedThreadPool;

/** The HTTP server. It gives every route the same guards, limits and form of errors. */
public final class HttpApi implements AutoCloseable {
  /** Room for 200 ids of 512 bytes, with every byte percent-encoded. */
  static final int MAX_HEAD_BYTES = 384 << 10;

  private static final Duration PATIENCE = Duration.ofSeconds(15);

  private final QueuedThreadPool threads = new QueuedThreadPool(200, 4);
  private final Access access;
  private final Uploads uploads;
  private final RequestMeters meters;
  private final String bind;
  private final int port;
  private final Javalin javalin;

  private HttpApi(Settings settings, List<Route> routes, Uploads uploads, MeterRegistry registry) {
    meters = new RequestMeters(registry);
    this.uploads = uploads;
    access = new Access(settings);
    bind = settings.get(Setting.BIND);
    port = settings.get(Setting.PORT);
    threads.setName("http");
    javalin = Javalin.create(config -> configure(config, routes));
  }

  /** Refuses settings under which {@link #start} would let anyone in from beyond loopback. */
  public static void checkAccess(Settings settings) {
    var unused = new Access(settings);
  }

  /** Serves the routes at the address, and with the keys, that the settings give. */
  public static HttpApi start(Settings settings, List<Route> routes) {
    return start(settings, routes, new SimpleMeterRegistry());
  }

  /** The same, with the requests' metrics in {@code registry}. */
  public static HttpApi start(Settings settings, List<Route> routes, MeterRegistry registry) {
    var uploads = new Uploads(Runtime.getRuntime().maxMemory(), PATIENCE);
    return started(new HttpApi(settings, routes, uploads, registry));
  }

  static HttpApi start(Settings settings, List<Route> routes, Uploads uploads) {
    return started(new HttpApi(settings, routes, uploads, new SimpleMeterRegistry()));
  }

  private static HttpApi started(HttpApi api) {
    try {
      api.javalin.start();
      return api;
    } catch (JavalinException e) {
      Throwable cause = e;
      while (cause.getCause() != null) {
        cause = cause.getCause();
      }
      throw new TallyException(
          "HTTP cannot listen on %s port %d (%s); choose another with --port or --bind"
              .formatted(api.bind, api.port, cause.getMessage()),
          e);
    }
  }

  private void configure(JavalinConfig config, List<Route> routes) {
    config.startup.showJavalinBanner = false;
    config.startup.showOldJavalinVersionWarning = false;
    config.startup.startupWatcherEnabled = false;
    config.http.prefer405over404 = true;
    config.http.compressionStrategy = CompressionStrategy.NONE;
    config.jetty.threadPool = threads;
    config.jetty.addConnector(this::connector);
    config.jetty.modifyServer(server -> server.setErrorHandler(Problems::answerMalformed));
    config.routes.exception(Exception.class, Problems::answer);
    config.routes.exception(HttpResponseException.class, Problems::answer);
    config.requestLogger.http(meters::record);
    config.routes.before(HttpApi::addCommonHeaders);
    config.routes.after(each -> await(each, Uploads.discardRest(Exchange.request(each))));
    for (Route route : routes) {
      config.routes.addHttpHandler(route.method(), route.path(), each -> handle(route, each));
      if (route.method().equals(HandlerType.GET)) {
        // Left to itself, Javalin answers every HEAD with 200, even that of a failing /health.
        config.routes.head(route.path(), each -> handle(route, each));
      }
    }
  }

  private ServerConnector connector(Server server, HttpConfiguration http) {
    http.setRequestHeaderSize(MAX_HEAD_BYTES);
    var connector = new ServerConnector(server, new HttpConnectionFactory(http));
    connector.setHost(bind);
    connector.setPort(port);
    connector.setAcceptQueueSize(4096); // Long polls reconnect in crowds.
    connector.setIdleTimeout(Exchange.MAX_WAIT.plusSeconds(30).toMillis());
    return connector;
  }

  private static void addCommonHeaders(Context context) {
    context.header("Cache-Control", "no-store");
    context.header("X-Content-Type-Options", "nosniff");
    context.header("Cross-Origin-Resource-Policy", "same-origin");
  }

  private void handle(Route route, Context context) {
    RequestMeters.noteRoute(context, route);
    access.check(context, route.right());
    String query =
        route.right() == Route.Right.NONE
            ? ""
            : Objects.requireNonNullElse(context.queryString(), "");
    var parameters = new Parameters(query, route.parameters());
    RequestMeters.noteParameters(context, parameters);
    Function<byte[], CompletableFuture<?>> answer =
        body -> new Exchange(context, parameters, body, threads, access).answerBy(route);
    if (route.method().equals(HandlerType.POST)) {
      context.future(
          () -> uploads.receive(Exchange.request(context), threads).thenCompose(answer::apply));
    } else {
      await(context, answer.apply(new byte[0]));
    }
  }

  /** Makes the request asynchronous only if it has to be, which most reads do not. */
  private static void await(Context context, CompletableFuture<?> step) {
    if (!step.isDone() || step.isCompletedExceptionally()) {
      context.future(() -> step);
    }
  }

  @Override
  public void close() {
    javalin.stop();
  }
}
