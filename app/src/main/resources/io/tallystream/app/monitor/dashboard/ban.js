// The button that bans a user, or lifts their ban.

import {get, publish} from './api.js';
import {fill} from './page.js';
import {edited, refreshAll, view} from './view.js';

const [button, outcome] = ['ban', 'ban-outcome'].map(id => document.getElementById(id));
const form = document.querySelector('#user form');
let shown = {};
let sending = false;

button.addEventListener('click', () => arm() && toggle());
form.addEventListener('input', arm);
addEventListener('hashchange', () => {
  outcome.textContent = '';
  arm();
});

export const readBan = user => get('v1/users', {user}).then(({users}) => users[0]);

/** Makes the button offer the opposite of what stands. */
export function offerBan(state) {
  shown = state;
  fill(button, `${state.banned ? 'Unban' : 'Ban'} ${state.user}`);
  arm();
}

/** The button works only while the field, the address and the numbers all name the same user. */
function arm() {
  const ready = !sending && edited(form).length === 0 && shown.user === view().user;
  button.ariaDisabled = String(!ready);
  return ready;
}

async function toggle() {
  const {user, banned} = shown;
  const type = banned ? 'unban' : 'ban';
  const say = text => outcome.textContent = `The ${type} of ${user} ${text}`;
  sending = true;
  arm();
  try {
    say('is being sent…');
    if (!await publish({type, user}, {wait: true}, 'admin')) {
      say('is in Kafka, but does not show everywhere yet.');
    } else {
      say((await readBan(user)).banned !== banned ? 'stands.' : 'changed nothing: an event with a later time overrules it.');
    }
  } catch (problem) {
    say(`is not confirmed. ${problem.message}`);
  }
  shown = {}; // The button waits for an answer that is newer than the event.
  sending = false;
  refreshAll();
}
