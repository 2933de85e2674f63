// The one range of days that every panel shows. Unless chosen, it ends where the data ends.

import {get} from './api.js';
import {action, fill} from './page.js';
import {choose, mirror, view} from './view.js';

const FIRST_DAY = '1980-01-01';
const USUAL_DAYS = 56;
const MOST_DAYS = 10_000;
const DAY_MILLIS = 86_400_000;

const form = document.getElementById('dates');
const span = document.getElementById('span');
let status = {today: new Date().toISOString().slice(0, 10)};
let data = {};
let foundAt;

export const plus = (day, days) => new Date(Date.parse(day) + days * DAY_MILLIS).toISOString().slice(0, 10);
export const between = (from, to) => (Date.parse(to) - Date.parse(from)) / DAY_MILLIS;
export const later = (a, b) => a > b ? a : b;
export const today = () => status.today;
const asDay = text => /^\d{4}-\d\d-\d\d$/.test(text) && Date.parse(text) ? text : undefined;

/** So many days that end with `to`, less those that are not kept. */
function ending(to, days) {
  const kept = status.horizons?.daily <= to ? status.horizons.daily : FIRST_DAY;
  return {from: later(plus(to, 1 - days), kept), to};
}

/** The longest range that can be asked for. */
export const widest = () => ending(later(status.today, data.last ?? ''), MOST_DAYS);

function chosen() {
  const to = asDay(view().to) ?? data.last ?? status.today;
  return {from: asDay(view().from) ?? ending(to, USUAL_DAYS).from, to};
}

/** The chosen range less the days to come, of which a zero would say too much. */
export function range() {
  const {from, to} = chosen();
  const end = widest().to;
  if (from > end) {
    throw new Error('These days are yet to come.');
  }
  return {from, to: to > end ? end : to};
}

export function showDates() {
  Object.entries(chosen()).forEach(([name, day]) => mirror(form.elements[name], day));
  const last = (days, label) => action(label, () => choose(ending(data.last, days)));
  fill(span, ...data.last
    ? [`The data ends on ${data.last}. Show its last `, last(USUAL_DAYS, '8 weeks'), ', its last ', last(364, 'year'), ' or ', action('all of it', chooseAll)]
    : []);
}

/** The first day costs more to find than the last, so it is sought only on request. */
async function chooseAll() {
  const kinds = [{by: 'likes'}, {by: 'favorites'}, {by: 'views'}, {by: 'active', track: view().track}];
  const {from, to} = ending(data.last, MOST_DAYS);
  const found = await Promise.all(kinds.map(kind => get('v1/days', kind).catch(() => ({first: from}))));
  choose({from: later(from, found.map(each => each.first).filter(Boolean).sort()[0] ?? to), to});
}

/** What an empty panel says: why, and the way to the last day on which it has something to show. */
export function offerDay(why, last) {
  const {from, to} = range();
  return last && (last < from || last > to)
    ? [why, ' ', action(`Go to the last day with data, ${last}`, () => choose(ending(last, USUAL_DAYS)))]
    : why;
}

/** A time as the namespace's zone has it. Java spells some zones in a way that browsers do not know. */
export function clockTime(time) {
  const timeZone = (status.zone ?? 'Z').replace(/^(Z|UT)$/, 'UTC').replace(/^(UTC?|GMT)(?=[+-])/, '');
  const date = new Date(time);
  return `${date.toLocaleDateString('sv', {timeZone})} ${date.toLocaleTimeString('en-GB', {timeZone, timeZoneName: 'short'})}`;
}

export function noteStatus(latest) {
  status = latest;
}

/** Asks where the data is, unless that cannot have changed. Tells whether the answer is new. */
export async function findData() {
  const {track} = view();
  const at = status.caughtUp ? status.received : undefined;
  if (track === data.track && (data.last >= status.today || (at !== undefined && at === foundAt))) {
    return false;
  }
  const before = data.last;
  try {
    const found = await Promise.all([get('v1/days'), track ? get('v1/days', {by: 'active', track}) : {}]);
    data = {track, last: found.map(each => each.last).filter(Boolean).sort().at(-1)};
    foundAt = at;
  } catch {
    return false; // The panels ask the same Redis, and say what is wrong with it.
  }
  return data.last !== before;
}
