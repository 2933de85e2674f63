import {get} from './api.js';
import {clockTime} from './dates.js';
import {Panel, count, element, fill} from './page.js';

const LISTED = 100;
const SHOWN_BYTES = 1024;

const panel = new Panel('rejects');

export function showRejects() {
  return panel.show(() => get('v1/rejects', {limit: LISTED}), ({rejects}) => {
    if (rejects.length === 0) {
      return 'No record has been rejected.';
    }
    // They come in the order in which they were found, and partitions are read side by side.
    rejects.sort((a, b) => b.time.localeCompare(a.time) || b.offset - a.offset);
    fill(panel.content,
      element('ul', {}, ...rejects.map(row)),
      element('p', {hidden: rejects.length < LISTED}, `These are the last ${LISTED}. "tally rejects" prints them all.`));
  });
}

function row({reason, time, topic, partition, offset, bytes, record}) {
  return element('li', {},
    element('b', {}, reason), ' ',
    element('small', {}, `${clockTime(time)} · ${topic}, partition ${partition}, offset ${offset}`),
    element('code', {}, record ?? '(no value)'),
    element('small', {}, bytes > SHOWN_BYTES ? `… cut here: the record has ${count(bytes)} bytes` : ''));
}
