// The live settings: a form where writes are allowed, and else a list. The server alone judges the values.

import {Failure, writePool} from './api.js';
import {byId, element, setText, sync} from './dom.js';
import {key} from './format.js';

const CHOICES = {
  growth: ['queue-first', 'threads-first'],
  rejectionPolicy: ['abort', 'caller-runs', 'discard', 'discard-oldest', 'block'],
  allowCoreThreadTimeout: ['true', 'false'],
};

const form = byId('tuning');

/** What the user has typed and not applied, by setting. A refresh leaves these fields alone. */
const edits = new Map();
let shown;
let writing = false;

export function showTuning(pool) {
  if (pool.name !== shown?.name) {
    edits.clear();
    report('');
  }
  shown = pool;
  form.hidden = byId('writable').hidden = !pool.writable;
  byId('settings').hidden = byId('read-only').hidden = pool.writable;
  const keyOf = setting => `${setting} ${pool.name}`;
  sync(byId('fields'), pool.writable ? pool.live : [], keyOf, newField, updateField);
  sync(byId('settings'), pool.writable ? [] : pool.live, keyOf,
    setting => element('div', '', element('dt', '', key(setting)), element('dd')),
    (entry, setting) => setText(entry.lastChild, String(pool.settings[setting])));
  // Not `disabled`, which would drop the keyboard's focus as a write succeeds.
  byId('apply').ariaDisabled = String(writing || edits.size === 0);
  byId('restore').ariaDisabled = String(writing || Object.keys(pool.overridden).length === 0);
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

function updateField(label, setting) {
  const [, input, note] = label.children;
  const value = String(shown.settings[setting]);
  if (!edits.has(setting) && input.value !== value) input.value = value;
  label.classList.toggle('edited', edits.has(setting));
  const none = /^(queue|run)Timeout$/.test(setting) && value === '0s';
  setText(note, setting in shown.overridden ? `configured: ${shown.overridden[setting]}` : none ? 'no limit' : '');
  note.className = setting in shown.overridden ? 'overridden' : '';
}

function report(text, failure) {
  setText(byId('outcome'), text);
  byId('outcome').className = failure ? 'refused' : '';
  for (const input of form.elements) input.ariaInvalid = failure && input.name === failure.setting ? 'true' : null;
}

async function write(button, changes, done) {
  if (button.ariaDisabled === 'true') return;
  const name = shown.name;
  writing = true;
  report('');
  showTuning(shown);
  try {
    const pool = await writePool(name, changes);
    if (shown.name === name) {
      shown = pool;
      edits.clear();
      report(done);
    }
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    if (shown.name === name) report(failure.message, failure);
  } finally {
    writing = false;
    showTuning(shown);
  }
}

form.addEventListener('input', ({target}) => {
  if (target.value === String(shown.settings[target.name])) edits.delete(target.name);
  else edits.set(target.name, target.value.trim());
  showTuning(shown);
});

form.addEventListener('submit', event => {
  event.preventDefault();
  write(byId('apply'), Object.fromEntries(edits), `Applied ${[...edits.keys()].map(key).join(', ')}.`);
});

byId('restore').addEventListener('click', () => write(byId('restore'), undefined, 'Restored the configured settings.'));
