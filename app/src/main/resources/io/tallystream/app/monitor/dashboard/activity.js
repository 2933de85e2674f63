// Active users over time, and the retention heat map.

import {get} from './api.js';
import {DAYS, byDay, lineChart} from './chart.js';
import {between, offerDay, plus, range, today} from './dates.js';
import {Panel, count, element, figure, fill} from './page.js';
import {view} from './view.js';

const MOST_COHORTS = 62;
const MOST_DAYS_IN = {day: 1, week: 7, month: 31};

const active = new Panel('active', 'period', 'track', 'from', 'to');
const retention = new Panel('retention', 'cohort', 'track', 'from', 'to');
const chart = lineChart(active.content.querySelector('.chart'), DAYS, {active: 'blue', new: 'green'});

const lastActive = async track => (await get('v1/days', {by: 'active', track})).last;
const isUnderWay = (period, start) =>
  period === 'month' ? start.slice(0, 7) >= today().slice(0, 7) : plus(start, MOST_DAYS_IN[period]) > today();

export function showActive() {
  const {period = 'day', track} = view();
  return active.show(() => get('v1/active/series', {...range(), period, track}), async ({periods}) => {
    if (periods.every(each => each.active === 0)) {
      return offerDay(`No ${track ? 'check-ins' : 'logins'} on these days.`, await lastActive(track));
    }
    chart.setData(byDay(periods, 'start', 'active', 'new'));
    const last = periods.at(-1);
    fill(active.content.querySelector('.figures'),
      figure(count(last.active), `active in the ${period} of ${last.start}${isUnderWay(period, last.start) ? ', so far' : ''}`),
      figure(count(last.new), 'new'));
  });
}

/** The chosen days or, if they make too many cohorts, the last that fit up to the last active day. */
async function cohortDays(period, track) {
  const {from, to} = range();
  const most = MOST_COHORTS * MOST_DAYS_IN[period];
  if (between(from, to) <= most) {
    return {from, to};
  }
  const last = await lastActive(track);
  const end = last >= from && last < to ? last : to;
  return {from: between(from, end) > most ? plus(end, -most) : from, to: end};
}

export function showRetention() {
  const {cohort: period = 'week', track} = view();
  const ask = async () => {
    const days = await cohortDays(period, track);
    return {...days, ...await get('v1/retention', {...days, period, track})};
  };
  return retention.show(ask, async ({from, to, cohorts}) => {
    const first = cohorts.findIndex(cohort => cohort.size > 0);
    if (first < 0) {
      return offerDay(`Nobody was first active from ${from} to ${to}.`, await lastActive(track));
    }
    const mark = isUnderWay(period, cohorts.at(-1).start) ? '*' : '';
    const titles = [`First ${period}`, 'Users', ...cohorts[first].retained.slice(1).map((_, k) => `+${k + 1}`)];
    fill(retention.content,
      element('p', {className: 'empty', hidden: from === range().from}, `Too many ${period}s to show. These are from ${from} to ${to}.`),
      element('table', {},
        element('tr', {}, ...titles.map(title => element('th', {scope: 'col'}, title))),
        ...cohorts.slice(first).map(cohort => cohortRow(cohort, mark))),
      element('p', {className: 'empty', hidden: !mark}, `* So far: this ${period} is under way.`));
  });
}

/** Every row ends in the last period of the range, so its last cell takes the mark. */
function cohortRow({start, size, retained}, mark) {
  const cells = [
    element('td', {}, count(size)),
    ...(size === 0 ? [] : retained.slice(1)).map(users => {
      const cell = element('td', {className: 'heat', title: `${count(users)} of ${count(size)}`},
        `${Math.round(100 * users / size)}%`);
      cell.style.setProperty('--share', users / size);
      return cell;
    })];
  cells[retained.length - 1]?.append(mark);
  return element('tr', {}, element('th', {scope: 'row'}, start), ...cells);
}
