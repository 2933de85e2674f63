// The headline, the event rate and the lag, all from /v1/status.

import {CLOCK, lineChart} from './chart.js';
import {Panel, count, figure, fill} from './page.js';

const KEPT_SAMPLES = 150;
const STAGES = {processors: 'blue', redis: 'green', mysql: 'amber'};
const SLOW_SECONDS = 10;

const health = document.getElementById('health');
const rate = new Panel('rate');
const lag = new Panel('lag');
const rateChart = lineChart(rate.content.querySelector('.chart'), CLOCK, {events: 'blue'});
const lagChart = lineChart(lag.content.querySelector('.chart'), CLOCK, STAGES);
let samples = [];

export function showStatus(status) {
  const at = Date.now() / 1000;
  const last = samples.at(-1);
  const perSecond = last ? Math.round(Math.max(0, status.received - last.received) / (at - last.at)) : null;
  samples = [...samples.slice(1 - KEPT_SAMPLES), {at, perSecond, received: status.received, ...status.lag}];
  const columns = names => ['at', ...names].map(name => samples.map(sample => sample[name]));

  rate.say('');
  rateChart.setData(columns(['perSecond']));
  fill(rate.content.querySelector('.figures'),
    figure(perSecond === null ? '–' : count(perSecond), 'now'),
    figure(count(status.received), 'received'),
    figure(count(status.rejected), 'rejected'));

  lag.say('');
  lagChart.setData(columns(Object.keys(STAGES)));
  fill(lag.content.querySelector('.figures'), ...Object.keys(STAGES).map(stage =>
    status.lag[stage] === null
      ? figure('?', stage)
      : figure(count(status.lag[stage]), `${stage}, ${status.lagSeconds[stage].toFixed(1)} s`)));

  announce(...headline(status));
}

export function showOutage(problem) {
  rate.fail(problem);
  lag.fail(problem);
  announce(problem.message, 'bad');
}

function headline({problems, stores, lagSeconds, shards, zone}) {
  if (Object.keys(problems).length > 0) {
    return [Object.values(problems).join('; '), 'bad'];
  }
  for (const [store, ofStore] of Object.entries(stores)) {
    const ready = ofStore.filter(shard => shard.ready).length;
    if (ready < shards) {
      return [`Rebuilding ${store}: ${ready} of ${shards} shards are ready`, 'busy'];
    }
  }
  return Math.max(...Object.values(lagSeconds)) > SLOW_SECONDS
    ? ['Catching up', 'busy']
    : [`Up to date · ${shards} shards · ${zone === 'Z' ? 'UTC' : zone}`, 'good'];
}

function announce(text, mood) {
  fill(health, text);
  health.className = mood;
}
