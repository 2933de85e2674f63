package io.tallystream.app.http;

import io.tallystream.core.Text;
import io.tallystream.query.internal.Leases;
import io.tallystream.query.locks.Locks;
import io.tallystream.query.locks.TokenLock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The routes under {@code /v1/locks}. */
public final class LockRoutes {
  private static final Duration DEFAULT_LEASE = Duration.ofSeconds(30);

  private record Grant(String token, long fence) {}

  private final Locks locks;

  public LockRoutes(Locks locks) {
    this.locks = locks;
  }

  public List<Route> routes() {
    return List.of(
        Route.post("/v1/locks/acquire", this::acquire, "name", "lease"),
        Route.post("/v1/locks/renew", this::renew, "name", "lease"),
        Route.post("/v1/locks/release", this::release, "name"));
  }

  private void acquire(Exchange exchange) {
    String name = exchange.parameters().required("name");
    TokenLock lock =
        locks
            .tryAcquire(name, lease(exchange).orElse(DEFAULT_LEASE))
            .orElseThrow(() -> new Problem(409, "the lock " + Text.quote(name) + " is held"));
    exchange.reply(new Grant(lock.token(), lock.fence()));
  }

  private void renew(Exchange exchange) {
    String name = exchange.parameters().required("name");
    String token = Bodies.field(exchange, "token");
    TokenLock lock =
        lease(exchange)
            .map(lease -> locks.renew(name, token, lease))
            .orElseGet(() -> locks.renew(name, token))
            .orElseThrow(() -> notHeld(name));
    exchange.reply(new Grant(lock.token(), lock.fence()));
  }

  private void release(Exchange exchange) {
    String name = exchange.parameters().required("name");
    if (!locks.release(name, Bodies.field(exchange, "token"))) {
      throw notHeld(name);
    }
    exchange.reply(Map.of("released", true));
  }

  private static Optional<Duration> lease(Exchange exchange) {
    return exchange.parameters().seconds("lease", Leases.LONGEST);
  }

  private static Problem notHeld(String name) {
    return new Problem(409, "the token does not hold the lock " + Text.quote(name));
  }
}
