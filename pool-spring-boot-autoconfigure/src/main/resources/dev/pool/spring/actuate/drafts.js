// What the user has typed and not applied. It is kept for each pool, across a reload too, until applied or discarded.

import {recall, remember} from './session.js';

/** By pool, then by setting: {text, was}, where `was` is the value that was shown when the typing began. */
const drafts = new Map((recall('drafts') ?? []).map(([pool, edits]) => [pool, new Map(edits)]));

let mayLeave = false;

export const editsOf = pool => new Map(drafts.get(pool));

export const hasEdits = pool => drafts.has(pool);

/** `change` gets the pool's edits, and may alter them. */
export function edit(pool, change) {
  const edits = editsOf(pool);
  change(edits);
  if (edits.size) drafts.set(pool, edits);
  else drafts.delete(pool);
  save();
}

const save = () => remember('drafts', [...drafts].map(([pool, edits]) => [pool, [...edits]]));

/** For a reload that the page asks for itself. */
export function allowLeaving() {
  mayLeave = save();
}

addEventListener('beforeunload', event => {
  if (drafts.size && !mayLeave) event.preventDefault();
});
