// One user with their inbox, and one channel with the messages behind that user's count.

import {get} from './api.js';
import {offerBan, readBan} from './ban.js';
import {between, clockTime, later, plus, range} from './dates.js';
import {Panel, count, counted, element, figure, figures, fill, line, link, unknown} from './page.js';
import {view} from './view.js';

const LISTED = 100;
const LARGEST_PAGE = 1000;
const CALENDAR_DAYS = 366;

const userPanel = new Panel('user', 'user', 'track', 'from', 'to');
const person = document.getElementById('person');
const channelPanel = new Panel('channel', 'channel', 'user');

export function showUser() {
  const {user, track} = view();
  const ask = async () => {
    const {to} = range();
    const from = later(range().from, plus(to, 1 - CALENDAR_DAYS));
    const [streak, {days}, likes, inbox, state] = await Promise.all([
      get('v1/streak', {user, track, on: to}),
      get('v1/calendar', {user, track, from, to}),
      get('v1/history', {user, limit: 5}),
      readInbox(user),
      readBan(user),
    ]);
    const known = streak.days + likes.total + inbox.channels.length > 0 || state.banned || await hasOtherTraces(user, track);
    return {streak, active: {from, to, days}, likes, inbox, state, known};
  };
  return userPanel.show(() => user && ask(), answers => {
    if (!user) {
      return 'Type an id, or choose a name elsewhere on this page.';
    }
    const {streak, active, likes, inbox, state, known} = answers;
    offerBan(state);
    if (!known) {
      return fill(person, unknown(user, `${track ? 'check-ins' : 'logins'}, likes, favorites, views, channels or items`),
        element('p', {className: 'empty'}, 'Votes, reactions and other tracks cannot be searched by user.'));
    }
    fill(person,
      element('h3', {}, user, element('span', {className: 'bad'}, state.banned ? ' is banned' : '')),
      figures(
        counted(likes.total, 'like'),
        counted(streak.days, 'active day'),
        figure(count(streak.current), `in a row on ${active.to}`),
        figure(count(streak.longest), 'at best')),
      line('Last active', streak.last ? [streak.last] : []),
      calendar(active),
      line('Last liked', likes.items.map(each => link('item', each.item))),
      figures(figure(count(inbox.total), inbox.channels.length > 0 ? 'unread in the inbox' : 'unread: has joined no channel')),
      element('ul', {}, ...inbox.channels.slice(0, LISTED).map(inboxRow)),
      line('Only so many channels are listed, unread ones first:', inbox.channels.length > LISTED ? [count(LISTED)] : []));
  });
}

/** Reads on until it has every channel that adds to the total, and puts those that call for a look first. */
async function readInbox(user) {
  const channels = [];
  const found = () => channels.reduce((sum, row) => sum + (row.muted ? 0 : row.unread), 0);
  let page = {};
  do {
    page = await get('v1/inbox', {user, limit: LARGEST_PAGE, cursor: page.next});
    channels.push(...page.channels);
  } while (page.next && found() < page.total);
  const calls = row => Number(row.flagged || (row.unread > 0 && !row.muted));
  return {total: page.total, channels: channels.sort((a, b) => calls(b) - calls(a))};
}

async function hasOtherTraces(user, track) {
  const counts = await Promise.all([
    get('v1/streak', {user, track}).then(({days}) => days),
    get('v1/owners', {owner: user}).then(({owners}) => owners[0].items),
    ...['favorite', 'view'].map(kind => get('v1/history', {user, kind, limit: 1}).then(({total}) => total)),
  ]);
  return counts.some(Boolean);
}

/** A square for each day, in a column for each week. */
function calendar({from, to, days}) {
  const squares = Array.from({length: between(from, to) + 1}, (_, index) => plus(from, index))
    .map(day => element('span', {title: day, className: days.includes(day) ? 'on' : ''}));
  squares[0].style.gridRow = new Date(from).getUTCDay() || 7;
  const ariaLabel = `Active on ${days.length} of the days from ${from} to ${to}`;
  return element('div', {className: 'calendar', role: 'img', ariaLabel}, ...squares);
}

function inboxRow({channel, unread, muted, flagged, readAt}) {
  const notes = [muted && 'muted', flagged && 'flagged', `read up to ${clockTime(readAt)}`].filter(Boolean);
  return element('li', {}, link('channel', channel), ' ', element('b', {}, count(unread)), ' unread ',
    element('small', {}, notes.join(' · ')));
}

export function showChannel() {
  const {channel, user} = view();
  const ask = () => Promise.all([
    get('v1/messages', {channel, limit: LISTED}),
    user && get('v1/unread', {user, channel}).then(({channels}) => channels[0]),
  ]);
  return channelPanel.show(() => channel && ask(), answers => {
    if (!channel) {
      return 'Type an id, or choose a channel in an inbox.';
    }
    const [{messages, total}, badge] = answers;
    if (total === 0) {
      return fill(channelPanel.content, unknown(channel, 'messages'));
    }
    const isUnread = message => badge && message.user !== user && message.time > (badge.readAt ?? '');
    fill(channelPanel.content,
      element('h3', {}, channel),
      figures(counted(total, 'message'), badge ? figure(count(badge.unread), `unread for ${user}`) : ''),
      line('Read up to', badge ? [badge.readAt ? clockTime(badge.readAt) : 'nothing'] : []),
      element('ul', {}, ...messages.map(message => messageRow(message, isUnread(message)))),
      line('Only the newest are listed:', total > LISTED ? [count(LISTED)] : []));
  });
}

function messageRow({user, text, time}, unread) {
  return element('li', {className: unread ? 'unread' : ''},
    user ? link('user', user) : 'system', ' ', element('small', {}, `${clockTime(time)}${unread ? ' · unread' : ''}`),
    element('div', {}, text ?? ''));
}
