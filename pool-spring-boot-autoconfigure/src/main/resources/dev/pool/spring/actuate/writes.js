// Sends a pool's edits, or its restore, with the values on which they rest, and works out what to tell the user.

import {Failure, SignedOut, Unanswered, writePool} from './api.js';
import {edit, editsOf} from './drafts.js';
import {key} from './format.js';
import {setOutcome, whileUnchanged} from './outcome.js';

const SLOW_MILLIS = 3000;
const pending = new Set();

export const isWriting = pool => pending.has(pool);

export const valueOf = (pool, setting) => String(pool.settings[setting]);

export function applying({name}) {
  const edits = [...editsOf(name)];
  return {
    name,
    method: 'POST',
    values: edits.map(([setting, {text}]) => [setting, text.trim()]),
    was: edits.map(([setting, {was}]) => [setting, was]),
    done: `Applied ${edits.map(([setting]) => key(setting)).join(', ')}.`,
    again: 'Apply again to replace it, or discard your edits.',
    isInForce: pool => edits.every(([setting, {text}]) => valueOf(pool, setting) === text.trim()),
  };
}

/** An edited field hides its value, so there the user knows only the one from before the edit. */
export function restoring(shown) {
  const edits = editsOf(shown.name);
  return {
    name: shown.name,
    method: 'DELETE',
    values: [],
    was: Object.keys(shown.overridden).map(setting => [setting, edits.get(setting)?.was ?? valueOf(shown, setting)]),
    done: 'Restored the configured settings.',
    again: 'Restore again if that is still what you want.',
    isInForce: pool => Object.keys(pool.overridden).length === 0,
  };
}

/** Edits of these settings now rest on values that the user has been told. */
function rebase(name, values) {
  edit(name, edits => values.forEach(([setting, value]) => {
    if (edits.has(setting)) edits.set(setting, {...edits.get(setting), was: String(value)});
  }));
}

function succeeded(write, pool) {
  edit(write.name, edits => write.values.forEach(([setting, sent]) => {
    if (edits.get(setting)?.text.trim() === sent) edits.delete(setting);
  }));
  rebase(write.name, write.was.map(([setting]) => [setting, pool.settings[setting]]));
  return whileUnchanged({text: write.done, tone: 'good'}, pool);
}

function failed(write, failure) {
  if (failure instanceof Unanswered) {
    const text = 'No answer came, so the change may still take effect. This line will say so if it does.';
    const unknown = {text, tone: 'warn', review: pool => write.isInForce(pool) ? succeeded(write, pool) : unknown};
    return unknown;
  }
  const {setting, current} = failure.body;
  if (current) {
    rebase(write.name, Object.entries(current));
    return whileUnchanged({text: `${failure.message} ${write.again}`, tone: 'bad', setting});
  }
  if (failure.status) return whileUnchanged({text: failure.message, tone: 'bad', setting});
  const text = `${failure.message} Nothing was changed${failure instanceof SignedOut ? ', and your edits are kept' : ''}.`;
  return {text, tone: 'bad', review: () => null}; // A reading shows that the application can be reached again.
}

/** Calls `redraw` as the outcome changes. Returns the pool as the write has left it, if that is known. */
export async function send(write, redraw) {
  const {name, method, values, was} = write;
  pending.add(name);
  setOutcome(name, {text: 'Sending…'});
  redraw();
  const slow = setTimeout(() => {
    setOutcome(name, {text: 'Still waiting for the answer…', tone: 'warn'});
    redraw();
  }, SLOW_MILLIS);
  try {
    const fields = [...values, ...was.map(([setting, value]) => [`was.${setting}`, value])];
    const pool = await writePool(name, method, Object.fromEntries(fields));
    setOutcome(name, succeeded(write, pool));
    return pool;
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    setOutcome(name, failed(write, failure));
    return null;
  } finally {
    clearTimeout(slow);
    pending.delete(name);
  }
}
