// A pool's past incidents and changes, newest first.

import {byId, element, fromTemplate, sync} from './dom.js';
import {fillFinding} from './findings.js';
import {moment, period} from './format.js';
import {incidentKey, severityOf} from './kinds.js';

/** The incident that the address named last. It is opened once, and may then be closed. */
let revealed;

function pastFinding(incident) {
  const card = fromTemplate('finding');
  fillFinding(card, incident.finding, period(incident));
  card.querySelector('.fix b').textContent = 'Advice at the time';
  return element('details', severityOf(incident.finding.kind), element('summary', '', card.querySelector('h2')), card);
}

const pastChange = ({time, text}) => element('p', 'change', element('span', '', text), element('span', 'when', moment(time)));

export function showHistory(pool, wanted) {
  const entries = [
    ...pool.history.filter(incident => incident.cleared)
      .map(incident => ({key: incidentKey(incident.finding.kind, incident), time: incident.started, make: () => pastFinding(incident)})),
    ...pool.changes.map(change => ({key: `${change.time} ${change.text}`, time: change.time, make: () => pastChange(change)})),
  ].sort((a, b) => Date.parse(b.time) - Date.parse(a.time));
  byId('no-history').hidden = entries.length > 0;
  sync(byId('history'), entries, entry => `${entry.key} ${pool.name}`, entry => entry.make(), () => {});

  const named = wanted !== revealed && byId('history').children[entries.findIndex(entry => entry.key === wanted)];
  revealed = wanted;
  if (named) {
    named.open = true;
    named.scrollIntoView({block: 'nearest'});
  }
}
