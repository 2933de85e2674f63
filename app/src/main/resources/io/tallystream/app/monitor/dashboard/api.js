// Calls to the server that served this page, and the form for the keys that they carry.

const PATIENCE_MILLIS = 15_000;
const RIGHTS = ['read', 'write', 'admin'];

/** A refusal from the server or, with status 0, its silence. */
export class Problem extends Error {
  constructor(status, detail, body = {}) {
    super(detail);
    this.status = status;
    this.body = body;
  }
}

const form = document.getElementById('keys');
const note = form.querySelector('.note');

document.getElementById('show-keys').addEventListener('click', () => form.hidden = !form.hidden);
form.addEventListener('reset', () => {
  sessionStorage.clear();
  location.reload();
});
form.addEventListener('submit', async event => {
  event.preventDefault();
  for (const right of RIGHTS) {
    sessionStorage.setItem(right, form.elements[right].value.trim() || keyFor(right));
    form.elements[right].value = '';
  }
  showHeld();
  const checks = await Promise.allSettled(RIGHTS.map(right =>
    right === 'read' ? get('v1/streak', {user: '-'}) : keyFor(right) && publish([], {}, right)));
  if (!checks.some(check => isAboutKeys(check.reason))) {
    note.textContent = '';
    form.hidden = true;
  }
});

export const keyFor = right => sessionStorage.getItem(right) ?? '';

function showHeld() {
  document.getElementById('held').textContent = `Keys held: ${RIGHTS.filter(keyFor).join(', ') || 'none'}.`;
}
showHeld();

const isAboutKeys = problem => [401, 403].includes(problem?.status);

/** Leaves out the parameters that are undefined. */
export async function get(path, query = {}) {
  return (await call('read', path, query)).json();
}

/** Publishes an event, and tells whether reads showed it before the server stopped waiting. */
export async function publish(event, query = {}, right = 'write') {
  return (await call(right, 'v1/events', query, JSON.stringify(event))).status === 200;
}

/** Without a key of its own, a right tries that of a lesser one, since a server may list a key twice. */
async function call(right, path, query, body) {
  const key = RIGHTS.slice(0, RIGHTS.indexOf(right) + 1).map(keyFor).findLast(Boolean);
  try {
    return await send(key, path, query, body);
  } catch (problem) {
    if (isAboutKeys(problem)) {
      problem.message = `The ${right} key is ${keyFor(right) ? 'bad' : 'missing'}: ${problem.message}.`;
      note.textContent = problem.message;
      form.hidden = false;
    }
    throw problem;
  }
}

async function send(key, path, query, body) {
  if (/[^ -~]/.test(key ?? '')) {
    throw new Problem(401, 'it holds a character that no key has, such as a curly quote');
  }
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const response = await fetch(`${path}?${new URLSearchParams(given)}`, {
    method: body ? 'POST' : 'GET',
    body,
    headers: key ? {Authorization: `Bearer ${key}`} : {},
    signal: AbortSignal.timeout(PATIENCE_MILLIS),
  }).catch(() => {
    throw new Problem(0, `Tallystream at ${location.host} does not answer ${path}.`);
  });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    throw new Problem(response.status, problem.detail ?? `HTTP ${response.status} for ${path}`, problem);
  }
  return response;
}
