// The order in which executors are listed, and the line that sums one up.

import {setName, setText} from './dom.js';
import {hasEdits} from './drafts.js';
import {seconds, short} from './format.js';
import {rankOf, severityOf, titleOf} from './kinds.js';
import {addressOf} from './route.js';

const names = new Intl.Collator('en', {numeric: true});
const wasBusy = executor => Number(executor.recent.active.some(Boolean));

/** In trouble now, then in trouble lately, then at work lately. */
export const worstFirst = executors => [...executors].sort((a, b) =>
  rankOf(a.findings[0]) - rankOf(b.findings[0])
  || rankOf(a.past?.kind) - rankOf(b.past?.kind)
  || wasBusy(b) - wasBusy(a)
  || names.compare(a.name, b.name));

/** Those whose name holds every word that was typed. */
export function matching(executors, typed) {
  const words = typed.toLowerCase().split(/\s+/);
  return executors.filter(executor => words.every(word => executor.name.toLowerCase().includes(word)));
}

export const loadOf = ({active, queued}) => active + queued ? `${short(active)} busy · ${short(queued)} queued` : 'Idle';

function troubleOf({findings, past}, now) {
  if (findings.length) return findings.map(titleOf).join(', ');
  return past && `${titleOf(past.kind)} until ${seconds(now - Date.parse(past.cleared))} ago`;
}

/** Fills a link that has a name, a note and a mark for edits. `calm` is the note while there is no trouble. */
export function showLink(link, executor, now, calm) {
  const {name, findings, past} = executor;
  link.href = addressOf(name);
  link.className = findings.length || !past ? severityOf(findings[0]) : `${severityOf(past.kind)} past`;
  setName(link.querySelector('.name'), name);
  setText(link.querySelector('.note'), troubleOf(executor, now) ?? calm);
  link.querySelector('.draft').hidden = !hasEdits(name);
}
