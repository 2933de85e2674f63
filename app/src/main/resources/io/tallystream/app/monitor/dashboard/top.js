import {get} from './api.js';
import {lookUp} from './lookup.js';
import {Panel, before, count, element, fill} from './page.js';

export const top = new Panel('top');

/** Gives the first item, if there is one. */
export async function showTop(today) {
  const {by, days} = top.choices;
  const range = days ? {from: before(today, days - 1), to: today} : {};
  let first;
  await top.show(get('v1/top', {by, limit: 10, ...range}), ({items}) => {
    if (items.length === 0) {
      return `No ${by} ${days ? 'in this time' : 'yet'}.`;
    }
    first = items[0].item;
    const rows = items.map(each => row(each, items[0].count));
    fill(top.content, element('table', {ariaLabel: `Items by ${by}`}, ...rows));
  });
  return first;
}

function row(entry, most) {
  const bar = element('div', {className: 'bar'});
  bar.style.width = `${100 * entry.count / most}%`;
  const name = element('button', {className: 'link', onclick: () => lookUp({item: entry.item})}, entry.item);
  return element('tr', {}, ...[name, bar, count(entry.count)].map(cell => element('td', {}, cell)));
}
