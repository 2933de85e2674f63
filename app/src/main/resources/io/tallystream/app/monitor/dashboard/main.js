// Keeps the panels fresh while the page is in view.

import {active, retention, showActive, showRetention} from './activity.js';
import {get, useKeys} from './api.js';
import {lookup, showLookup, suggest} from './lookup.js';
import {showOutage, showStatus} from './pipeline.js';
import {rejects, showRejects} from './rejects.js';
import {showTop, top} from './top.js';

const PAUSE_MILLIS = 2000;
const ROUNDS_PER_SLOW_READ = 10;

const keys = document.getElementById('keys');
let today;
let rejected;
let slowReadsAfter = 0;

keys.addEventListener('submit', event => {
  event.preventDefault();
  useKeys(keys.elements.read.value.trim(), keys.elements.write.value.trim());
});
top.form.addEventListener('change', () => today && showTop(today));
active.form.addEventListener('change', () => today && showActive(today));
retention.form.addEventListener('change', () => today && showRetention(today));

async function refresh() {
  const status = await get('v1/status');
  keys.hidden = true;
  today = status.today;
  showStatus(status);
  const reads = [showTop(today).then(suggest), showLookup()];
  // Ranges cost Redis more, so they are read less often, once they have something to show.
  const ready = status.stores.redis.length > 0 && status.stores.redis.every(shard => shard.ready);
  if (--slowReadsAfter <= 0 || !ready || active.content.hidden) {
    slowReadsAfter = ROUNDS_PER_SLOW_READ;
    reads.push(showActive(today), showRetention(today));
  }
  if (rejected !== status.rejected || slowReadsAfter === ROUNDS_PER_SLOW_READ) {
    rejected = status.rejected;
    reads.push(showRejects());
  }
  await Promise.all(reads);
}

for (;;) {
  if (!document.hidden) {
    await refresh().catch(problem => {
      keys.hidden = ![401, 403].includes(problem.status);
      showOutage(problem);
      [top, lookup, active, retention, rejects].forEach(panel => panel.say('No data.', 'empty'));
    });
  }
  await new Promise(resume => setTimeout(resume, PAUSE_MILLIS));
}
