// One item, one user, and a like that shows its way through the pipeline.

import {get, publish} from './api.js';
import {Panel, count, element, figure, fill} from './page.js';

export const lookup = new Panel('lookup');
const [itemNode, userNode, react, like, trip] =
  ['item', 'user', 'react', 'like', 'trip'].map(id => document.getElementById(id));
let asked = lookup.choices;
let liked = false;

lookup.form.addEventListener('submit', () => lookUp({}));
like.addEventListener('click', toggleLike);

export function lookUp(ids) {
  Object.entries(ids).forEach(([name, id]) => lookup.form.elements.namedItem(name).value = id);
  asked = {...lookup.choices, ...ids}; // A field drops the line breaks that an id may hold.
  trip.textContent = '';
  return showLookup();
}

/** Gives a first visitor something to like. */
export function suggest(item) {
  return item && !asked.item && !lookup.choices.item && !lookup.form.contains(document.activeElement)
    ? lookUp({item})
    : undefined;
}

export function showLookup() {
  const {item, user} = asked;
  const answers = Promise.all([
    item && Promise.all([get('v1/items', {item, user}), get('v1/likers', {item, limit: 5})]),
    user && Promise.all([get('v1/streak', {user}), get('v1/history', {user, limit: 5})]),
  ]);
  return lookup.show(answers, ([ofItem, ofUser]) => {
    fill(itemNode, ...(ofItem ? describeItem(...ofItem) : []));
    fill(userNode, ...(ofUser ? describeUser(user, ...ofUser) : []));
    liked = Boolean(ofItem && ofItem[0].items[0].liked);
    fill(like, liked ? 'Unlike' : 'Like');
    react.hidden = !(item && user);
    return item || user ? undefined : 'Type the id of an item, a user or both.';
  });
}

function describeItem({items: [counts]}, likers) {
  return [
    element('h3', {}, `Item ${counts.item}`),
    element('p', {className: 'figures'},
      ...['like', 'favorite', 'view', 'viewer'].map(noun => counted(counts[`${noun}s`], noun))),
    links('Last liked by', 'user', likers.users),
  ];
}

function describeUser(user, streak, history) {
  return [
    element('h3', {}, `User ${user}`),
    element('p', {className: 'figures'},
      counted(history.total, 'like'),
      counted(streak.days, 'active day'),
      figure(count(streak.current), 'in a row'),
      figure(count(streak.longest), 'at best')),
    links('Last liked', 'item', history.items),
  ];
}

const counted = (number, noun) => figure(count(number), number === 1 ? noun : `${noun}s`);

function links(label, name, entries) {
  const buttons = entries.flatMap(({[name]: id}, index) =>
    [index === 0 ? ' ' : ' · ', element('button', {className: 'link', onclick: () => lookUp({[name]: id})}, id)]);
  return element('p', {hidden: entries.length === 0}, element('small', {}, label), ...buttons);
}

async function toggleLike() {
  if (like.ariaDisabled === 'true') {
    return;
  }
  like.ariaDisabled = 'true'; // Unlike `disabled`, this keeps the keyboard's focus.
  const start = performance.now();
  const elapsed = () => `${Math.round(performance.now() - start)} ms`;
  try {
    trip.textContent = 'Sending…';
    await publish({type: liked ? 'unlike' : 'like', ...asked});
    trip.textContent = `In Kafka after ${elapsed()}`;
    const shown = await publish([], {wait: true});
    trip.append(shown ? ` → decided and in Redis after ${elapsed()}` : ', which the pipeline trails');
    await showLookup();
  } catch (problem) {
    trip.textContent = problem.message;
  } finally {
    like.ariaDisabled = 'false';
  }
}
