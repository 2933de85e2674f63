import {count} from './page.js';
import uPlot from './uplot.js';

const HEIGHT = 160;
const WHOLE_STEPS = [...Array(13).keys()].flatMap(power => [1, 2, 5].map(n => n * 10 ** power));
const compact = new Intl.NumberFormat('en', {notation: 'compact'});

// Given to uPlot as a function, so that the next draw follows a change of colour scheme.
const colour = name => () => getComputedStyle(document.body).getPropertyValue(`--${name}`);

const clock = seconds => new Date(seconds * 1000).toLocaleTimeString('en-GB');
const day = seconds => new Date(seconds * 1000).toISOString().slice(0, 10);

/** Time axes: the browser's own clock, and calendar days, which belong to no zone. */
export const CLOCK = {spell: clock, steps: [1, 2, 5, 10, 15, 30, 60, 120, 300, 3600]};
export const DAYS = {spell: day, steps: [1, 2, 7, 14, 28, 91, 182, 364, 728, 1820, 3640].map(days => days * 86_400)};

/** Chart data from rows that each have a day under the first name and numbers under the others. */
export const byDay = (rows, day, ...names) =>
  [rows.map(row => Date.parse(row[day]) / 1000), ...names.map(name => rows.map(row => row[name]))];

/** A chart as wide as its node, with a line for each label in `colours`. */
export function lineChart(node, time, colours) {
  const axis = {stroke: colour('faint'), grid: {stroke: colour('line'), width: 1}, ticks: {show: false}};
  const chart = new uPlot({
    width: 300,
    height: HEIGHT,
    padding: [8, 32, 0, 0],
    cursor: {drag: {x: false}},
    scales: {
      x: {time: false},
      y: {range: (_, min, max) => [0, Math.max(1, max) * 1.1]},
    },
    axes: [
      {...axis, size: 28, space: 90, incrs: time.steps, values: (_, ticks) => ticks.map(time.spell)},
      {...axis, size: 44, incrs: WHOLE_STEPS, values: (_, ticks) => ticks.map(compact.format)},
    ],
    series: [
      {label: ' ', value: (_, seconds) => seconds === null ? '' : time.spell(seconds)},
      ...Object.entries(colours).map(([label, name]) =>
        ({label, value: (_, value) => value === null ? '' : count(value), stroke: colour(name), width: 2, points: {show: ({data}) => data[0].length === 1}})),
    ],
  }, [], node);
  new ResizeObserver(() => node.clientWidth && chart.setSize({width: node.clientWidth, height: HEIGHT}))
    .observe(node);
  return chart;
}
