import {get} from './api.js';
import {Panel, element, fill} from './page.js';

export const rejects = new Panel('rejects');

export function showRejects() {
  return rejects.show(get('v1/rejects', {limit: 5}), latest => {
    if (latest.rejects.length === 0) {
      return 'No record has been rejected.';
    }
    fill(rejects.content, element('ul', {}, ...latest.rejects.map(reject => element('li', {},
      element('b', {}, reject.reason), ' ',
      element('small', {}, `${reject.time} · ${reject.topic}, partition ${reject.partition}, offset ${reject.offset}`),
      element('code', {}, reject.record ?? '(no value)')))));
  });
}
