package io.tallystream.query.messages;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One user's badges.
 *
 * @param total the sum over the channels, each counted once
 * @param channels in the order asked
 * @param version a digest of the rest, so the same from any server
 */
public record Unread(long total, List<Channel> channels, String version) {
  /**
   * One badge.
   *
   * @param unread other people's messages that are later than the marker
   * @param readAt the marker, or null if the user never opened the channel
   */
  public record Channel(String channel, long unread, @Nullable Instant readAt) {}

  static Unread of(List<Channel> channels) {
    MessageDigest digest = sha256();
    for (Channel each : channels) {
      String line =
          each.unread + " " + each.readAt + " " + each.channel.length() + " " + each.channel;
      digest.update(line.getBytes(UTF_8));
    }
    long total = channels.stream().distinct().mapToLong(Channel::unread).sum();
    return new Unread(total, channels, HexFormat.of().formatHex(digest.digest(), 0, 12));
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }
}
