import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import createClient from "openapi-fetch";
import type { components, paths } from "./schema.js";

export type Event = components["schemas"]["Event"];

const ATTEMPTS = 5;
const key = process.env.TALLYSTREAM_KEY;

export const tally = createClient<paths>({
  baseUrl: process.env.TALLYSTREAM_URL ?? "http://localhost:7380",
  headers: key ? { Authorization: `Bearer ${key}` } : {},
});

/** Publishes events, and waits until reads show them. However often it tries, each counts once. */
export async function publish(events: Event[]): Promise<void> {
  // Set before the first attempt, so that every attempt sends the very same events.
  // A millisecond apart, they take effect in the order given.
  const first = Date.now() - events.length + 1;
  const body = events.map((event, index) => ({
    ...event,
    id: event.id ?? randomUUID(),
    time: event.time ?? new Date(first + index).toISOString(),
  }));

  for (let attempt = 1; ; attempt++) {
    const reply = await tally
      .POST("/v1/events", { params: { query: { wait: true } }, body, signal: AbortSignal.timeout(20_000) })
      .catch((failure: Error) => failure);
    if (!(reply instanceof Error) && reply.response.ok) {
      return;
    }
    const mayPass = reply instanceof Error || reply.response.status >= 500;
    if (!mayPass || attempt === ATTEMPTS) {
      throw reply instanceof Error ? reply : refusal(reply);
    }
    await sleep(200 * 2 ** attempt);
  }
}

/** The body of a reply, or an error with the server's reason. */
export function answer<T>(reply: { data?: T; error?: { detail: string }; response: Response }): T {
  if (reply.data === undefined) {
    throw refusal(reply);
  }
  return reply.data;
}

function refusal(reply: { error?: { detail: string }; response: Response }): Error {
  return new Error(`${reply.response.status}: ${reply.error?.detail ?? reply.response.statusText}`);
}
