import {get} from './api.js';
import {offerDay, range} from './dates.js';
import {Panel, count, element, fill, link} from './page.js';
import {view} from './view.js';

const top = new Panel('top', 'by', 'name', 'over', 'tag', 'from', 'to');

export function showTop() {
  const {by: kind = 'likes', name, over, tag} = view();
  const named = kind.endsWith(':');
  const by = named ? name && kind + name : kind;
  document.getElementById('measure-name').hidden = !named;
  const span = () => over === 'all' ? {} : over ? {hours: over} : range();
  return top.show(() => by && get('v1/top', {by, tag, limit: 10, ...span()}), async answer => {
    if (!by) {
      return 'Type the name that the events carry.';
    }
    const {items} = answer;
    if (items.length === 0) {
      const why = `No ${named ? `sum above 0 of ${by}` : by}${tag ? ' with this tag' : ''} ${over === 'all' ? 'yet' : 'in this time'}.`;
      return over ? why : offerDay(why, (await get('v1/days', {by, tag})).last);
    }
    const rows = items.map(each => row(each, items[0].count));
    fill(top.content, element('table', {ariaLabel: `Items by ${by}`}, ...rows));
  });
}

function row(entry, most) {
  const bar = element('div', {className: 'bar'});
  bar.style.width = `${100 * entry.count / most}%`;
  return element('tr', {}, ...[link('item', entry.item), bar, count(entry.count)].map(cell => element('td', {}, cell)));
}
