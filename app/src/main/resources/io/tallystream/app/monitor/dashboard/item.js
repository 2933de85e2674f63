// One item, and a like that shows its way through the pipeline.

import {get, publish} from './api.js';
import {DAYS, byDay, lineChart} from './chart.js';
import {offerDay, range, widest} from './dates.js';
import {Panel, count, counted, element, figures, fill, line, link, sums, unknown} from './page.js';
import {showTop} from './top.js';
import {edited, refreshAll, view} from './view.js';

const COLOURS = {likes: 'blue', favorites: 'amber', views: 'green'};
const VALUES_LISTED = 11;

const panel = new Panel('item', 'item', 'as');
const days = new Panel('days', 'item', 'from', 'to');
const chart = lineChart(days.content, DAYS, COLOURS);
const [about, like, trip] = ['about', 'like', 'trip'].map(id => document.getElementById(id));
let shown = {};
let sending = false;

like.addEventListener('click', toggleLike);
panel.form.addEventListener('input', arm);
addEventListener('hashchange', () => {
  trip.textContent = '';
  arm();
});

const read = (item, user) => get('v1/items', {item, user, with: 'about,reactions,likers,votes,counts'});

export function showItem() {
  const {item, as: user} = view();
  return panel.show(() => item && read(item, user), answer => {
    if (!item) {
      return 'Type an id, or choose a top item.';
    }
    const [found] = answer.items;
    fill(about, ...describe(found));
    if (shown.item === item && shown.hidden !== found.hidden) {
      showTop();
    }
    shown = {item, user, liked: found.liked, hidden: found.hidden};
    like.hidden = !user;
    fill(like, `${found.liked ? 'Unlike' : 'Like'} as ${user}`);
    arm();
  });
}

export function showDays() {
  const {item} = view();
  const readDays = span => get('v1/items/series', {item, ...span});
  const isBusy = counts => counts.likes + counts.favorites + counts.views > 0;
  const lastBusy = series => series.days.findLast(isBusy)?.day;
  return days.show(() => item && readDays(range()), async series => {
    if (!series || !lastBusy(series)) {
      const everBusy = item && isBusy((await read(item)).items[0]);
      return offerDay('Nothing on these days.', everBusy && lastBusy(await readDays(widest())));
    }
    chart.setData(byDay(series.days, 'day', ...Object.keys(COLOURS)));
  });
}

/** Whether a reply holds nothing but zeros, nulls and empty lists. */
const isBlank = value => value instanceof Object ? Object.values(value).every(isBlank) : !value;

function describe(found) {
  if (isBlank({...found, item: null})) {
    return [unknown(found.item, 'likes, views, votes, reactions or description')];
  }
  return [
    element('h3', {}, found.item, element('span', {className: 'bad'}, found.hidden ? ' is hidden' : '')),
    figures(...['like', 'favorite', 'view', 'viewer'].map(noun => counted(found[`${noun}s`], noun))),
    line('Owner', found.owner === null ? [] : [link('user', found.owner)]),
    line('Tags', found.tags),
    line('Reactions', sums(found.reactions)),
    ...Object.entries(found.votes).map(([name, votes]) => line(`Votes for ${name}`, tally(votes, found.voted, name))),
    line('Counts', sums(found.counts)),
    line('Last liked by', found.likers.map(user => link('user', user))),
  ];
}

function tally(votes, voted, name) {
  const values = Object.entries(votes.values).sort(([one], [other]) => other - one);
  return [
    `sum ${count(votes.sum)} from ${count(votes.count)}`,
    ...values.slice(0, VALUES_LISTED).map(([value, users]) => `${count(users)} × ${value}`),
    ...values.length > VALUES_LISTED ? ['…'] : [],
    ...Object.hasOwn(voted ?? {}, name) ? [`own vote ${voted[name]}`] : [],
  ];
}

/** The button works only while the fields, the address and the numbers all name the same pair. */
function arm() {
  const ready = !sending && edited(panel.form).length === 0 && shown.item === view().item && shown.user === view().as;
  like.ariaDisabled = String(!ready); // Unlike `disabled`, this keeps the keyboard's focus.
  return ready;
}

async function toggleLike() {
  if (!arm()) {
    return;
  }
  const {item, user, liked} = shown;
  const type = liked ? 'unlike' : 'like';
  const start = performance.now();
  const say = text => trip.textContent = `The ${type} of ${item} by ${user} ${text}`;
  const elapsed = () => `${Math.round(performance.now() - start)} ms`;
  sending = true;
  arm();
  let reached = 'is not confirmed';
  try {
    say('is being sent…');
    await publish({type, item, user});
    reached = `was in Kafka after ${elapsed()}`;
    say(`${reached}…`);
    if (await publish([], {wait: true})) {
      const took = elapsed();
      const stands = (await read(item, user)).items[0].liked !== liked;
      say(stands ? `${reached}, and in Redis after ${took}.` : 'changed nothing: an event with a later time overrules it.');
    } else {
      say(`${reached}, but does not show yet.`);
    }
  } catch (problem) {
    say(`${reached}. ${problem.message}`);
  }
  shown = {}; // The button waits for an answer that is newer than the event.
  sending = false;
  refreshAll();
}
