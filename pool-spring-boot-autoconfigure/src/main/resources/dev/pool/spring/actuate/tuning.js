// The live settings: a form where writes are allowed, and else a list. The server alone judges the values.

import {byId, element, setText, sync} from './dom.js';
import {edit, editsOf} from './drafts.js';
import {key} from './format.js';
import {reviewOutcome, setOutcome, showOutcome} from './outcome.js';
import {applying, isWriting, restoring, send, valueOf} from './writes.js';

const CHOICES = {
  growth: ['queue-first', 'threads-first', 'adaptive'],
  rejectionPolicy: ['abort', 'caller-runs', 'discard', 'discard-oldest', 'block'],
  allowCoreThreadTimeout: ['true', 'false'],
};

const form = byId('tuning');
let shown;

/** Takes a fresh reading. */
export function showTuning(pool) {
  shown = pool;
  reviewOutcome(pool);
  dropEmptyEdits();
  draw();
}

/** While a write is under way, typing the present value is an edit too: it undoes the write. */
function dropEmptyEdits() {
  if (isWriting(shown.name)) return;
  edit(shown.name, edits => edits.forEach(({text}, setting) => {
    if (text === valueOf(shown, setting)) edits.delete(setting);
  }));
}

function draw() {
  const {name, live, writable, overridden} = shown;
  const edits = editsOf(name);
  byId('tuning-card').hidden = live.length === 0;
  form.hidden = byId('writable').hidden = !writable;
  byId('settings').hidden = byId('read-only').hidden = writable;
  const keyOf = setting => `${setting} ${name}`;
  sync(byId('fields'), writable ? live : [], keyOf, newField, (label, setting) => drawField(label, setting, edits.get(setting)));
  sync(byId('settings'), writable ? [] : live, keyOf,
    setting => element('div', '', element('dt', '', key(setting)), element('dd')),
    (entry, setting) => setText(entry.lastChild, valueOf(shown, setting)));
  // Not `disabled`, which would drop the keyboard's focus as a write succeeds.
  byId('apply').ariaDisabled = byId('discard').ariaDisabled = String(isWriting(name) || edits.size === 0);
  byId('restore').ariaDisabled = String(isWriting(name) || Object.keys(overridden).length === 0);
  showOutcome(name);
}

function newField(setting) {
  const choices = CHOICES[setting];
  const input = choices ? element('select', '', ...choices.map(choice => new Option(choice))) : element('input');
  input.name = setting;
  input.spellcheck = false;
  input.autocapitalize = 'none';
  if (typeof shown.settings[setting] === 'number') input.inputMode = 'numeric';
  return element('label', '', element('span', '', key(setting)), input, element('small'));
}

function drawField(label, setting, edited) {
  const [, input, note] = label.children;
  const value = valueOf(shown, setting);
  const text = edited?.text ?? value;
  if (input.value !== text) input.value = text;
  label.classList.toggle('edited', Boolean(edited));
  const overridden = setting in shown.overridden;
  const stale = edited && edited.was !== value;
  setText(note, [
    edited && `${stale ? 'changed meanwhile to' : 'now:'} ${value}`,
    overridden && `configured: ${shown.overridden[setting]}`,
    !edited && !overridden && /^(queue|run)Timeout$/.test(setting) && value === '0s' && 'no limit',
  ].filter(Boolean).join(' · '));
  note.className = stale ? 'bad' : overridden ? 'warn' : '';
}

async function submit(button, write) {
  if (button.ariaDisabled === 'true') return;
  const after = await send(write, draw);
  if (shown.name !== write.name) return;
  shown = after ?? shown;
  draw();
  byId('outcome').scrollIntoView({block: 'nearest'});
}

form.addEventListener('input', ({target: {name: setting, value: text}}) => {
  edit(shown.name, edits => edits.set(setting, {text, was: edits.get(setting)?.was ?? valueOf(shown, setting)}));
  dropEmptyEdits();
  if (!isWriting(shown.name)) setOutcome(shown.name, null);
  draw();
});

form.addEventListener('submit', event => {
  event.preventDefault();
  submit(byId('apply'), applying(shown));
});

byId('restore').addEventListener('click', () => submit(byId('restore'), restoring(shown)));

byId('discard').addEventListener('click', () => {
  if (byId('discard').ariaDisabled === 'true') return;
  edit(shown.name, edits => edits.clear());
  setOutcome(shown.name, null);
  draw();
});
