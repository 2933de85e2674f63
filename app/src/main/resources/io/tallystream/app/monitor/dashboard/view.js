// What is being looked at. The address holds it, and the forms only mirror the address.

const controls = [...document.querySelectorAll('form.view [name]')];

/** The choices by name. Those that are empty or untouched are absent. */
export const view = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function choose(changes) {
  location.hash = new URLSearchParams(Object.entries({...view(), ...changes}).filter(([, value]) => value));
}

/** What draws the chosen view, each from answers of its own. */
export const painters = [];
export const refreshAll = () => Promise.all(painters.map(paint => paint()));

/** Puts a value into a form without making it a choice. */
export function mirror(control, value) {
  if (control.value !== value) {
    control.value = value;
  }
  control.dataset.mirrored = control.value; // A field drops the line breaks that an id may hold.
}

export const edited = form =>
  controls.filter(control => control.form === form && control.value !== control.dataset.mirrored);

function mirrorAll() {
  controls.forEach(control => mirror(control, view()[control.name] ?? control.options?.[0].value ?? ''));
}

function apply(event) {
  event.preventDefault();
  const form = event.currentTarget;
  if (form.checkValidity()) {
    choose(Object.fromEntries(edited(form).map(control => [control.name, control.value])));
  }
}

for (const form of document.querySelectorAll('form.view')) {
  form.addEventListener('submit', apply);
  form.addEventListener('change', apply);
}
addEventListener('hashchange', mirrorAll);
addEventListener('hashchange', refreshAll);
mirrorAll();
