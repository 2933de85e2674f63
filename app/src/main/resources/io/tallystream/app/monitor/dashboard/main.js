// Keeps the panels fresh while the page is in view. Each has its own loop, so none waits for another.

import {showActive, showRetention} from './activity.js';
import {showCreator} from './creator.js';
import {findData, noteStatus, showDates} from './dates.js';
import {showDays, showItem} from './item.js';
import {reveal} from './page.js';
import {showStatus} from './pipeline.js';
import {showRejects} from './rejects.js';
import {showTop} from './top.js';
import {showChannel, showUser} from './user.js';
import {painters, refreshAll, view} from './view.js';

const QUICK_MILLIS = 2000;
const SLOW_MILLIS = 20_000;
const SETTLING_MILLIS = 5000;

/** A range can cost Redis much, so it is asked for at most a twentieth of the time. */
const byCost = took => Math.min(Math.max(20 * took, QUICK_MILLIS), SLOW_MILLIS);

const lookUps = [showItem, showUser, showCreator, showChannel];
const ranges = [showTop, showDays, showActive, showRetention];
const followData = async () => await findData() && refreshAll();
let status = {};

async function repeat(show, rest = () => QUICK_MILLIS) {
  for (;;) {
    const start = performance.now();
    if (!document.hidden) {
      await show();
    }
    await new Promise(resume => setTimeout(resume, document.hidden ? QUICK_MILLIS : rest(performance.now() - start)));
  }
}

/** Holds the last subject of the address in view while the panels above it grow, unless the reader moves first. */
function revealSubject() {
  const subject = Object.keys(view()).findLast(name => ['item', 'user', 'channel'].includes(name));
  const growth = new ResizeObserver(() => subject && reveal(subject));
  growth.observe(document.body);
  setTimeout(() => growth.disconnect(), SETTLING_MILLIS);
  ['pointerdown', 'wheel', 'keydown'].forEach(type => addEventListener(type, () => growth.disconnect(), {once: true}));
}

painters.push(showDates, ...lookUps, ...ranges);
addEventListener('hashchange', followData);
document.getElementById('keys').addEventListener('submit', () => [refreshAll, showRejects].forEach(show => show()));

repeat(async () => {
  const before = status;
  status = await showStatus();
  if (status.today) {
    noteStatus(status);
  }
  if (status.today && (status.today !== before.today || status.horizons?.daily !== before.horizons?.daily)) {
    refreshAll();
  }
  if (status.rejected !== before.rejected) {
    showRejects();
  }
});
repeat(showRejects, () => SLOW_MILLIS);
lookUps.forEach(show => repeat(show));
[followData, ...ranges].forEach(show => repeat(show, byCost));
showDates();
revealSubject();
