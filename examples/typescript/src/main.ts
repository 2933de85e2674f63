import { answer, publish, tally } from "./tally.js";

async function feed(user: string, items: string[]): Promise<string[]> {
  const reply = await tally.GET("/v1/items", {
    params: { query: { item: items, user, with: ["votes"], stale: "ok" } },
  });
  return answer(reply).items.map((it) => {
    const heart = it.liked ? "♥" : "♡";
    const score = it.votes?.score?.sum ?? 0;
    return `${it.item}: ${heart} ${it.likes}, score ${score}, views ${it.views}${it.stale ? " (delayed)" : ""}`;
  });
}

async function bell(user: string): Promise<string[]> {
  const { unseen, groups } = answer(await tally.GET("/v1/notifications", { params: { query: { user } } }));
  return [
    `${unseen} new for ${user}`,
    ...groups.map((it) => `${it.users.join(", ")} ${it.reaction ? `sent ${it.reaction} to` : "liked"} ${it.item}`),
  ];
}

await publish([
  { type: "describe", item: "photo-1", owner: "eve" },
  { type: "view", user: "fay", item: "photo-1" },
  { type: "like", user: "fay", item: "photo-1" },
  { type: "like", user: "gus", item: "photo-1" },
  { type: "vote", user: "gus", item: "photo-2", name: "score", value: 1 },
]);

console.log([...(await feed("fay", ["photo-1", "photo-2"])), ...(await bell("eve"))].join("\n"));
