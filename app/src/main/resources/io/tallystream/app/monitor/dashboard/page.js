// What the panels share. Data reaches the page only as text nodes, never as markup.

export const count = number => number.toLocaleString('en');

export function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

export const figure = (value, label) =>
  element('span', {}, element('b', {}, value), ' ', element('small', {}, label));

/** Replaces the children unless they would look the same, which keeps focus and selection. */
export function fill(node, ...children) {
  const next = element('div', {}, ...children);
  if (next.innerHTML !== node.innerHTML) {
    const focused = node.contains(document.activeElement) && document.activeElement.textContent;
    node.replaceChildren(...next.childNodes);
    [...node.querySelectorAll('button')].find(button => button.textContent === focused)?.focus();
  }
}

/** The day that lies so many days, weeks or months before another. */
export function before(day, periods, period = 'day') {
  const date = new Date(day);
  if (period === 'month') {
    date.setUTCMonth(date.getUTCMonth() - periods, 1);
  } else {
    date.setUTCDate(date.getUTCDate() - periods * (period === 'week' ? 7 : 1));
  }
  return date.toISOString().slice(0, 10);
}

/** A section that shows either its content or why there is none: stale numbers never stay. */
export class Panel {
  #turn = 0;

  constructor(id) {
    const section = document.getElementById(id);
    this.form = section.querySelector('form');
    this.note = section.querySelector('.note');
    this.content = section.querySelector('.content');
    this.form?.addEventListener('submit', event => event.preventDefault());
    this.say('Loading…', 'empty');
  }

  get choices() {
    return Object.fromEntries(new FormData(this.form));
  }

  say(text, mood = '') {
    this.note.textContent = text;
    this.note.className = `note ${mood}`;
    this.content.hidden = text !== '';
  }

  fail(problem) {
    this.say(problem.message, problem.status === 503 ? 'busy' : 'bad');
  }

  /** Draws the answer, unless a later one has been asked for. `draw` may return why it is empty. */
  async show(answer, draw) {
    const turn = ++this.#turn;
    try {
      const value = await answer;
      if (turn === this.#turn) {
        this.say(draw(value) ?? '', 'empty');
      }
    } catch (problem) {
      if (turn === this.#turn) {
        this.fail(problem);
      }
    }
  }
}
