package io.tallystream.app.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.javalin.http.Context;
import io.tallystream.app.http.Route.Right;
import io.tallystream.app.settings.Setting;
import io.tallystream.app.settings.Settings;
import io.tallystream.app.settings.WrongCallException;
import io.tallystream.core.Text;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Decides who gets in. With keys, the key decides. Without them any program may, but no web page
 * from elsewhere: a browser on this machine reaches loopback on behalf of every site it shows.
 */
final class Access {
  private static final Pattern BEARER = Pattern.compile("(?i)Bearer +(.+)");
  private static final Pattern LOOPBACK =
      Pattern.compile("(?i)(.+\\.)?localhost\\.?|127(\\.\\d{1,3}){3}|\\[::1]");

  private final List<String> readKeys;
  private final List<String> writeKeys;
  private final List<String> adminKeys;
  private final String bind;
  private final boolean anyHost;

  Access(Settings settings) {
    readKeys = settings.find(Setting.READ_KEYS).orElse(List.of());
    writeKeys = settings.find(Setting.WRITE_KEYS).orElse(List.of());
    adminKeys = settings.find(Setting.ADMIN_KEYS).orElse(List.of());
    bind = settings.get(Setting.BIND);
    anyHost = settings.get(Setting.NO_AUTH);
    if (!hasKeys() && !anyHost && !isLoopback(bind)) {
      throw new WrongCallException(
          "--bind " + bind + " needs --read-keys and --write-keys, or an explicit --no-auth");
    }
  }

  void check(Context request, Right right) {
    if (right == Right.NONE) {
      return;
    }
    if (hasKeys()) {
      checkKey(request, right);
    } else {
      checkHost(request);
      checkOrigin(request);
    }
  }

  private boolean hasKeys() {
    return !readKeys.isEmpty() || !writeKeys.isEmpty();
  }

  /** Holds whether or not there are other keys. {@code deed} starts the refusal's sentence. */
  void checkAdmin(Context request, String deed) {
    String key = keyOf(request);
    if (!adminKeys.isEmpty() && !isAmong(key, adminKeys)) {
      boolean known = isAmong(key, readKeys) || isAmong(key, writeKeys);
      throw new Problem(known ? 403 : 401, deed + " needs one of the admin-keys; nothing was done");
    }
  }

  /** Empty if the request has none. */
  private static String keyOf(Context request) {
    Matcher bearer =
        BEARER.matcher(Objects.requireNonNullElse(request.header("Authorization"), ""));
    return bearer.matches() ? bearer.group(1) : "";
  }

  private void checkKey(Context request, Right right) {
    String key = keyOf(request);
    if (key.isEmpty()) {
      throw new Problem(401, "send an API key, as the header Authorization: Bearer KEY");
    }
    boolean reads = isAmong(key, readKeys);
    boolean writes = isAmong(key, writeKeys) || isAmong(key, adminKeys);
    if (!reads && !writes) {
      throw new Problem(401, "the API key is not known");
    } else if (right == Right.READ && !reads) {
      throw new Problem(403, "this route needs one of the read-keys");
    } else if (right == Right.WRITE && !writes) {
      throw new Problem(403, "this route needs one of the write-keys");
    }
  }

  /** Takes a time that depends on the length of {@code given} and on nothing in the keys. */
  private static boolean isAmong(String given, List<String> keys) {
    boolean found = false;
    for (String key : keys) {
      found |= MessageDigest.isEqual(given.getBytes(UTF_8), key.getBytes(UTF_8));
    }
    return found;
  }

  /** A site can point its own name at 127.0.0.1, and its page then counts as the same origin. */
  private void checkHost(Context request) {
    String host = request.req().getServerName();
    if (!anyHost && !LOOPBACK.matcher(host).matches() && !host.equalsIgnoreCase(bind)) {
      throw new Problem(
          403,
          "the host %s is not localhost; other names need API keys or --no-auth"
              .formatted(Text.quote(host)));
    }
  }

  private static void checkOrigin(Context request) {
    String site = request.header("Sec-Fetch-Site");
    String origin = request.header("Origin");
    boolean otherSite = site != null && !site.equals("same-origin") && !site.equals("none");
    // A proxy may rewrite Host, so the browser's own word that the origin is the same stands.
    boolean otherOrigin =
        origin != null
            && !"same-origin".equals(site)
            && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.header("Host"));
    if (otherSite || otherOrigin) {
      throw new Problem(403, "pages from another origin may not call this server");
    }
  }

  private static boolean isLoopback(String host) {
    try {
      return InetAddress.getByName(host).isLoopbackAddress();
    } catch (UnknownHostException e) {
      throw new WrongCallException("--bind " + host + " is not an address of this machine");
    }
  }
}
