// Recent incidents of all executors on one axis of time. Each leads to its pool, at a range that shows it.

import {byId, fromTemplate, setName, setOptional, setText, sync} from './dom.js';
import {count, moment, period} from './format.js';
import {incidentKey, severityOf, titleOf} from './kinds.js';
import {addressOf} from './route.js';
import {rangeReaching} from './series.js';

const SHORTEST_MILLIS = 60_000;

export function showTimeline(incidents, {now, started, moreIncidents}) {
  const from = Math.min(now - SHORTEST_MILLIS, ...incidents.map(incident => Date.parse(incident.started)));
  const place = time => 100 * (time - from) / (now - from);
  setOptional(byId('no-incidents'), !incidents.length && `None since the application started, at ${moment(started)}.`);
  setOptional(byId('more-incidents'), moreIncidents && `${count(moreIncidents)} older ones are on their executors' pages.`);
  byId('axis').hidden = !incidents.length;
  setText(byId('axis-from'), moment(from));
  sync(byId('timeline'), incidents, each => `${incidentKey(each.kind, each)} ${each.pool}`, () => fromTemplate('incident'), (item, incident) => {
    const link = item.firstElementChild;
    const began = Date.parse(incident.started);
    link.href = addressOf(incident.pool, {range: rangeReaching(now - began), incident: incidentKey(incident.kind, incident)});
    link.className = severityOf(incident.kind);
    setText(link.querySelector('.what'), titleOf(incident.kind));
    setName(link.querySelector('.name'), incident.pool);
    setText(link.querySelector('.when'), period(incident));
    setText(link.querySelector('.summary'), incident.summary);
    const {style} = link.querySelector('i');
    style.right = `${100 - place(incident.cleared ? Date.parse(incident.cleared) : now)}%`;
    style.width = `${place(incident.cleared ? Date.parse(incident.cleared) : now) - place(began)}%`;
  });
}
