package io.tallystream.testkit;

import static com.fasterxml.jackson.databind.node.JsonNodeFactory.instance;
import static java.util.Comparator.comparing;
import static java.util.function.BinaryOperator.maxBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tallystream.core.EventType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Messages, and how far each user has read them. */
final class ChannelModel {
  private final Map<String, List<Deed>> messages = new HashMap<>();
  private final Map<List<String>, Deed> markers = new HashMap<>();

  ChannelModel(List<Deed> deeds) {
    Set<List<String>> spentIds = new HashSet<>();
    for (Deed deed : deeds) {
      if (deed.type() == EventType.RETRACT) {
        spentIds.add(List.of(deed.channel(), deed.id()));
      } else if (deed.type() == EventType.READ) {
        markers.merge(List.of(deed.user(), deed.channel()), deed, maxBy(comparing(Deed::time)));
      }
    }
    for (Deed deed : deeds) {
      if (deed.type() == EventType.MESSAGE
          && (deed.id().isEmpty() || spentIds.add(List.of(deed.channel(), deed.id())))) {
        messages.computeIfAbsent(deed.channel(), channel -> new ArrayList<>()).add(deed);
      }
    }
  }

  JsonNode unread(Question question) {
    String user = question.get("user");
    ObjectNode reply = instance.objectNode();
    ArrayNode channels = reply.putArray("channels");
    long total = 0;
    for (String channel : question.all("channel")) {
      Deed marker = markers.get(List.of(user, channel));
      long unread =
          in(channel)
              .filter(message -> !message.user().equals(user))
              .filter(message -> marker == null || message.time().isAfter(marker.time()))
              .count();
      ObjectNode entry = channels.addObject().put("channel", channel).put("unread", unread);
      entry.put("readAt", marker == null ? null : marker.spelledTime());
      total += unread;
    }
    return reply.put("total", total);
  }

  /** A message sent without an id may be given any, so it must not tie with another in time. */
  JsonNode messages(Question question) {
    ObjectNode reply = instance.objectNode();
    ArrayNode entries = reply.putArray("messages");
    for (Deed message : in(question.get("channel")).sorted(Deed.newestFirst(Deed::id)).toList()) {
      ObjectNode entry = entries.addObject().put("time", message.spelledTime());
      entry.put("user", message.user().isEmpty() ? null : message.user());
      entry.put("text", message.text().isEmpty() ? null : message.text());
      if (!message.id().isEmpty()) {
        entry.put("id", message.id());
      }
    }
    return reply;
  }

  Stream<List<?>> rows() {
    return messages.entrySet().stream().map(in -> List.of(in.getKey(), in.getValue().size()));
  }

  private Stream<Deed> in(String channel) {
    return messages.getOrDefault(channel, List.of()).stream();
  }
}
