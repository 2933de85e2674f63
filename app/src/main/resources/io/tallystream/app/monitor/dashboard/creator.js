// What others made of a user's items: their sums by name, and the bell.

import {get} from './api.js';
import {clockTime} from './dates.js';
import {Panel, count, element, figure, figures, fill, line, link, sums} from './page.js';
import {view} from './view.js';

const LISTED = 20;
const MOST_UNSEEN = 100;

const panel = new Panel('creator', 'user');

export function showCreator() {
  const {user} = view();
  const ask = () => Promise.all([
    get('v1/owners', {owner: user, with: 'votes,counts'}),
    get('v1/notifications', {user, limit: LISTED}),
  ]);
  return panel.show(() => user && ask(), answers => {
    if (!user || answers[0].owners[0].items === 0) {
      return fill(panel.content);
    }
    const [{owners: [owner]}, {unseen, groups, next}] = answers;
    fill(panel.content,
      figures(
        figure(count(owner.items), 'owned'),
        figure(`${unseen}${unseen === MOST_UNSEEN ? '+' : ''}`, 'unseen in the bell')),
      line('Votes received', sums(owner.votes)),
      line('Counts received', sums(owner.counts)),
      element('ul', {}, ...groups.map(row)),
      line('Only the newest are listed:', next ? [count(LISTED)] : []));
  });
}

function row({item, reaction, count: all, users, time, unseen}) {
  const others = all > users.length ? ` and ${count(all - users.length)} more` : '';
  return element('li', {className: unseen ? 'unread' : ''},
    ...users.flatMap((user, index) => [index === 0 ? '' : ', ', link('user', user)]),
    others, reaction === null ? ' liked ' : ` reacted with ${reaction} to `, link('item', item), ' ',
    element('small', {}, `${clockTime(time)}${unseen ? ' · unseen' : ''}`));
}
