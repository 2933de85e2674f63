// Calls to the server that served this page.

const PATIENCE_MILLIS = 20_000;

/** A refusal from the server or, with status 0, its silence. */
export class Problem extends Error {
  constructor(status, detail) {
    super(detail);
    this.status = status;
  }
}

export function useKeys(read, write) {
  sessionStorage.setItem('GET', read);
  sessionStorage.setItem('POST', write || read);
}

export async function get(path, query = {}) {
  return (await call('GET', path, query)).json();
}

/** Publishes an event, and tells whether reads showed it before the server stopped waiting. */
export async function publish(event, query = {}) {
  return (await call('POST', 'v1/events', query, JSON.stringify(event))).status === 200;
}

async function call(method, path, query, body) {
  const key = sessionStorage.getItem(method);
  let response;
  try {
    response = await fetch(`${path}?${new URLSearchParams(query)}`, {
      method,
      body,
      headers: key ? {Authorization: `Bearer ${key}`} : {},
      signal: AbortSignal.timeout(PATIENCE_MILLIS),
    });
  } catch {
    throw new Problem(0, 'The server does not answer.');
  }
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Problem(response.status, problem.detail ?? `HTTP ${response.status}`);
  }
  return response;
}
