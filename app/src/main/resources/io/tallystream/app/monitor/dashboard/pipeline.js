// The headline, the event rate and the lag, all from /v1/status. What is not known is left out.

import {get, keyFor} from './api.js';
import {CLOCK, lineChart} from './chart.js';
import {count, figure, fill} from './page.js';

const KEPT_SAMPLES = 150;
const STAGES = {processors: 'blue', redis: 'green', mysql: 'amber'};
const SLOW_SECONDS = 10;

const [health, first, rate, lag] = ['health', 'first', 'rate', 'lag'].map(id => document.getElementById(id));
const rateChart = lineChart(rate.querySelector('.chart'), CLOCK, {events: 'blue'});
const lagChart = lineChart(lag.querySelector('.chart'), CLOCK, STAGES);
const known = number => Number.isFinite(number) ? count(number) : '?';
export const samples = [];

/** Gives the status, or as much of it as the server knows. */
export async function showStatus() {
  let problem;
  const status = await get('v1/status').catch(failure => (problem = failure).body ?? {});
  const {perSecond} = sample(status);
  const columns = names => ['at', ...names].map(name => samples.map(each => each[name] ?? null));

  rateChart.setData(columns(['perSecond']));
  fill(rate.querySelector('.figures'),
    figure(known(perSecond), 'now'), figure(known(status.received), 'received'), figure(known(status.rejected), 'rejected'));

  lagChart.setData(columns(Object.keys(STAGES)));
  const stages = Object.keys(STAGES).filter(stage => stage !== 'mysql' || status.stores?.mysql);
  fill(lag.querySelector('.figures'), ...stages.map(stage => {
    const seconds = status.lagSeconds?.[stage]?.toFixed(1);
    return figure(known(status.lag?.[stage]), seconds ? `${stage}, ${seconds} s` : stage);
  }));

  const [text, mood] = problem ? [problem.message, 'bad'] : headline(status);
  fill(health, text);
  health.className = mood;
  first.hidden = status.received !== 0;
  fill(first.querySelector('pre'), firstStep());
  return status;
}

function sample({received, lag}) {
  const at = Date.now() / 1000;
  if (at - samples.at(-1)?.at > SLOW_SECONDS) {
    samples.push({at: at - 1}); // Nobody was looking, so no line may cross that time.
  }
  const last = samples.at(-1);
  const perSecond = Number.isFinite(received) && received >= (last?.received ?? Infinity)
    ? Math.round((received - last.received) / (at - last.at))
    : null;
  samples.push({at, perSecond, received, ...lag});
  samples.splice(0, samples.length - KEPT_SAMPLES);
  return samples.at(-1);
}

function firstStep() {
  const key = keyFor('read') ? " -H 'Authorization: Bearer WRITE_KEY'" : '';
  const url = new URL('v1/events?wait=true', location).href.replaceAll("'", '%27');
  return `curl '${url}'${key} -d '{"type":"like","user":"ada","item":"post-1"}'`;
}

function headline({problems, stores, lagSeconds, caughtUp, shards, zone}) {
  if (Object.keys(problems).length > 0) {
    return [Object.values(problems).join('; '), 'bad'];
  }
  for (const [store, ofStore] of Object.entries(stores)) {
    const ready = ofStore.filter(shard => shard.ready).length;
    if (ready < shards) {
      return [`Rebuilding ${store}: ${ready} of ${shards} shards are ready`, 'busy'];
    }
  }
  return !caughtUp && ['processors', ...Object.keys(stores)].some(stage => (lagSeconds[stage] ?? Infinity) > SLOW_SECONDS)
    ? ['Catching up', 'busy']
    : [`Up to date · ${shards} shards · ${zone === 'Z' ? 'UTC' : zone}`, 'good'];
}
