// The compiler refuses each of these. If it took one, the build would fail on the line before.
import type { Event } from "./tally.js";

export const wrong: Event[] = [
  // @ts-expect-error A like needs a user.
  { type: "like", item: "photo-1" },
  // @ts-expect-error Nor may that user be null.
  { type: "like", user: null, item: "photo-1" },
  // @ts-expect-error A like has no channel.
  { type: "like", user: "fay", item: "photo-1", channel: "lobby" },
  // @ts-expect-error A vote's value is a number.
  { type: "vote", user: "fay", item: "photo-1", name: "score", value: "up" },
  // @ts-expect-error There is no such type.
  { type: "liek", user: "fay", item: "photo-1" },
];
