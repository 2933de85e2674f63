// What the panels share. Data reaches the page only as text nodes, never as markup.

import {choose, view} from './view.js';

export const count = number => number.toLocaleString('en');

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const figure = (value, label) =>
  element('span', {}, element('b', {}, value), ' ', element('small', {}, label));

/** Replaces the children unless they would look the same. Focus and the place in a list are kept. */
export function fill(node, ...children) {
  const next = element('div', {}, ...children);
  if (next.innerHTML !== node.innerHTML) {
    const focused = node.contains(document.activeElement) && document.activeElement.textContent;
    const scrollBack = rememberPlace(node);
    node.replaceChildren(...next.childNodes);
    [...node.querySelectorAll('button')].find(button => button.textContent === focused)?.focus({preventScroll: true});
    scrollBack();
  }
}

/** Goes by the first row in view, so that new rows above it move nothing. */
function rememberPlace(node) {
  const rows = () => [...node.querySelectorAll('li')];
  const scrolled = node.querySelector('ul')?.scrollTop;
  const {textContent, offsetTop} = rows().find(row => row.offsetTop >= scrolled) ?? {};
  return () => {
    const same = rows().find(row => row.textContent === textContent);
    node.querySelector('ul')?.scrollTo(0, scrolled && scrolled + (same ? same.offsetTop - offsetTop : 0));
  };
}

export const counted = (number, noun) => figure(count(number), number === 1 ? noun : `${noun}s`);

export const figures = (...children) => element('p', {className: 'figures'}, ...children);

export const action = (label, onclick) => element('button', {type: 'button', className: 'link', onclick}, label);

export function reveal(id) {
  const panel = document.getElementById(id);
  const {top} = panel.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) {
    panel.scrollIntoView();
  }
}

/** Looks up an item, a user or a channel, and brings its panel into view. */
export const link = (name, id) => action(id, () => {
  choose({[name]: id});
  reveal(name);
});

export const unknown = (id, sought) =>
  element('p', {className: 'empty'}, `Nothing is known of “${id}”: no ${sought}. An id must match exactly.`);

/** A labelled line of things, which is hidden if there are none. */
export const line = (label, things) => element('p', {hidden: things.length === 0},
  element('small', {}, label), ...things.flatMap((thing, index) => [index === 0 ? ' ' : ' · ', thing]));

/** Numbers by name, for a line. */
export const sums = byName => Object.entries(byName).map(([name, sum]) => `${name} ${count(sum)}`);

/** A section that shows either its content or why there is none: stale numbers never stay. */
export class Panel {
  #turn = 0;
  #choices;
  #question;

  /** `choices` names the parts of the view that make an earlier answer the answer to another question. */
  constructor(id, ...choices) {
    const section = document.getElementById(id);
    this.form = section.querySelector('form');
    this.note = section.querySelector('.note');
    this.content = section.querySelector('.content');
    this.#choices = choices;
    this.#say('Loading…', 'empty');
  }

  #say(words, mood) {
    fill(this.note, ...[words ?? []].flat());
    this.note.className = `note ${mood}`;
    this.content.hidden = words !== undefined;
    this.content.classList.remove('loading');
  }

  /** The old answer keeps its room, so that the page does not jump. */
  #noteQuestion() {
    const question = JSON.stringify(this.#choices.map(name => view()[name]));
    if (question !== this.#question) {
      this.#question = question;
      fill(this.note, 'Loading…');
      this.note.className = 'note empty';
      this.content.classList.add('loading');
      this.content.querySelector('ul')?.scrollTo(0, 0);
    }
  }

  /** Draws the answer, unless a later one has been asked for. `draw` may return, or promise, why it is empty. */
  async show(ask, draw) {
    const turn = ++this.#turn;
    const latest = () => turn === this.#turn;
    this.#noteQuestion();
    try {
      const value = await ask();
      const whyEmpty = latest() && await draw(value);
      if (latest()) {
        this.#say(whyEmpty, 'empty');
      }
    } catch (problem) {
      if (latest()) {
        this.#say(problem.message, problem.status === 503 ? 'busy' : 'bad');
      }
    }
  }
}
