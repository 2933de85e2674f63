// Active users over time, and the retention heat map.

import {get} from './api.js';
import {DAYS, lineChart} from './chart.js';
import {Panel, before, count, element, figure, fill} from './page.js';

const CHARTED = {day: 56, week: 26, month: 12};
const COHORTS = 8;
const NO_LOGINS = 'No logins in this time. For an older log, choose an earlier day.';

export const active = new Panel('active');
export const retention = new Panel('retention');
const chart = lineChart(active.content.querySelector('.chart'), DAYS, {active: 'blue', new: 'green'});

function range(panel, today, periods) {
  const {period} = panel.choices;
  const to = panel.choices.to || today;
  const from = before(to, periods - 1, period);
  return {period, from: from < '1980-01-01' ? '1980-01-01' : from, to};
}

export function showActive(today) {
  const query = range(active, today, CHARTED[active.choices.period]);
  return active.show(get('v1/active/series', query), ({periods}) => {
    if (periods.every(each => each.active === 0)) {
      return NO_LOGINS;
    }
    chart.setData([
      periods.map(each => Date.parse(each.start) / 1000),
      periods.map(each => each.active),
      periods.map(each => each.new),
    ]);
    const last = periods.at(-1);
    fill(active.content.querySelector('.figures'),
      figure(count(last.active), `active in the ${query.period} of ${last.start}`),
      figure(count(last.new), 'new'));
  });
}

export function showRetention(today) {
  const query = range(retention, today, COHORTS);
  return retention.show(get('v1/retention', query), ({cohorts}) => {
    if (cohorts.every(cohort => cohort.size === 0)) {
      return 'Nobody first logged in during this time.';
    }
    const later = cohorts[0].retained.slice(1).map((_, k) => `+${k + 1}`);
    const titles = [`First ${query.period}`, 'Users', ...later];
    fill(retention.content, element('table', {},
      element('tr', {}, ...titles.map(title => element('th', {scope: 'col'}, title))),
      ...cohorts.map(cohortRow)));
  });
}

function cohortRow({start, size, retained}) {
  return element('tr', {},
    element('th', {scope: 'row'}, start),
    element('td', {}, count(size)),
    ...(size === 0 ? [] : retained.slice(1)).map(users => {
      const cell = element('td', {className: 'heat', title: `${count(users)} of ${count(size)}`},
        `${Math.round(100 * users / size)}%`);
      cell.style.setProperty('--share', users / size);
      return cell;
    }));
}
