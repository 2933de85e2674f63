package io.tallystream.processors.messages;

import io.tallystream.core.facts.ChannelTotals;
import io.tallystream.core.facts.Fact;
import io.tallystream.core.facts.FactType;
import io.tallystream.core.facts.Marker;
import io.tallystream.core.facts.Message;
import io.tallystream.core.facts.Sent;
import io.tallystream.processors.state.Effect;
import io.tallystream.processors.state.Facts;
import io.tallystream.processors.state.Family;
import io.tallystream.processors.state.Routed;
import java.util.Objects;
import java.util.Set;

/**
 * Keeps messages and read markers. Nothing here counts what is unread: readers work that out from
 * the two, so a badge cannot stick.
 */
public final class Messages implements Family {
  private final Facts facts;

  public Messages(Facts facts) {
    this.facts = facts;
  }

  @Override
  public Effect apply(Routed event) {
    return switch (event.type()) {
      case MESSAGE -> post(event);
      case RETRACT -> retract(new Message(event.target(), event.id()));
      default -> read(new Marker(event.user(), event.target()), event.time());
    };
  }

  private Effect post(Routed event) {
    var key = new Message(event.target(), event.id());
    if (facts.get(key) != null) {
      return Effect.NONE;
    }
    facts.put(key, new Message.Posted(event.user(), event.text(), event.time()));
    if (!event.user().isEmpty()) {
      facts.put(new Sent(event.user(), key.channel(), key.id()), event.time());
    }
    count(key.channel(), 1);
    return Effect.NEW;
  }

  private Effect retract(Message key) {
    Message.State before = facts.get(key);
    if (before instanceof Message.Retracted) {
      return Effect.NONE;
    }
    facts.put(key, new Message.Retracted());
    if (before instanceof Message.Posted posted) {
      if (posted.user() != null) {
        facts.delete(new Sent(posted.user(), key.channel(), key.id()));
      }
      count(key.channel(), -1);
    }
    return Effect.CHANGED;
  }

  private Effect read(Marker key, long time) {
    if (facts.get(key, 0L) >= time) {
      return Effect.NONE;
    }
    facts.put(key, time);
    return Effect.CHANGED;
  }

  @Override
  public Set<FactType> userFacts() {
    return Set.of(FactType.SENT, FactType.MARKER);
  }

  @Override
  public void erase(Fact fact, long cutoff) {
    if (fact.key() instanceof Sent sent) {
      if (Objects.requireNonNull(fact.value(sent)) <= cutoff) {
        facts.delete(sent);
        facts.delete(new Message(sent.channel(), sent.id()));
        count(sent.channel(), -1);
      }
    } else {
      var marker = (Marker) fact.key();
      if (Objects.requireNonNull(fact.value(marker)) <= cutoff) {
        facts.delete(marker);
      }
    }
  }

  private void count(String channel, int by) {
    var key = new ChannelTotals(channel);
    facts.put(key, facts.get(key, 0L) + by, 0L);
  }
}
