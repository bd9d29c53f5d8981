// The line that says how a pool's last write went. It stays only while it is true.

import {byId, setText} from './dom.js';

/**
 * By pool: {text, tone, setting, review}. `setting` is the field at fault. `review` gets each fresh reading of the pool,
 * and returns the outcome as it then stands, or null.
 */
const outcomes = new Map();

export function setOutcome(pool, outcome) {
  if (outcome) outcomes.set(pool, outcome);
  else outcomes.delete(pool);
}

export function reviewOutcome(pool) {
  const outcome = outcomes.get(pool.name);
  if (outcome?.review) setOutcome(pool.name, outcome.review(pool));
}

const stateOf = pool => JSON.stringify([pool.settings, pool.overridden]);

/** An outcome that holds while the pool's settings stay as in `basis`, or else as at the next reading. */
export function whileUnchanged(outcome, basis) {
  const review = pool => !basis || stateOf(pool) === stateOf(basis) ? whileUnchanged(outcome, pool) : null;
  return {...outcome, review};
}

export function showOutcome(pool) {
  const {text = '', tone = '', setting} = outcomes.get(pool) ?? {};
  setText(byId('outcome'), text);
  byId('outcome').className = tone;
  for (const input of byId('tuning').elements) input.ariaInvalid = setting && input.name === setting ? 'true' : null;
}
