// What is wrong with a pool now.

import {byId, element, fromTemplate, setOptional, setText, sync} from './dom.js';
import {duration, period, plural} from './format.js';
import {showStuckTasks} from './interrupt.js';
import {incidentKey, severityOf, titleOf} from './kinds.js';
import {addressOf} from './route.js';

export function showFindings(pool) {
  const [last] = pool.history.filter(incident => incident.cleared).sort((a, b) => Date.parse(b.cleared) - Date.parse(a.cleared));
  byId('healthy').hidden = pool.findings.length > 0;
  setText(byId('healthy-why'), pool.threads.active + pool.queue.size > 0 ? 'The pool is at work.' : 'The pool is idle.');
  setOptional(byId('last-incident'), last && `Last incident: ${titleOf(last.finding.kind).toLowerCase()}, ${period(last)}.`);
  if (last) byId('last-incident').href = addressOf(pool.name, {incident: incidentKey(last.finding.kind, last)});
  setText(byId('announce'), pool.findings.map(finding => titleOf(finding.kind)).join(', '));
  sync(byId('findings'), pool.findings, finding => `${finding.kind} ${pool.name}`, () => fromTemplate('finding'), (card, finding) => {
    const open = pool.history.find(incident => !incident.cleared && incident.finding.kind === finding.kind);
    fillFinding(card, finding, (open ? period(open) : '') + (finding.lasting ? ' · lasting' : ''));
    setOptional(card.querySelector('.so-far'), open?.totals.lost && `So far: ${open.summary}`);
  });
  showStuckTasks(pool, byId('findings').children[pool.findings.findIndex(finding => finding.kind === 'STUCK_TASK')]);
}

export function fillFinding(card, finding, when) {
  card.className = `finding ${severityOf(finding.kind)}`;
  setText(card.querySelector('.what'), titleOf(finding.kind));
  setText(card.querySelector('.kind'), finding.kind);
  setText(card.querySelector('.when'), when);
  setText(card.querySelector('.message'), finding.message);
  card.querySelector('.bottleneck').hidden = !finding.bottleneck;
  setText(card.querySelector('.bottleneck span'), finding.bottleneck ?? '');
  setText(card.querySelector('.fix span'), finding.fix);
  const stacks = finding.stacks.map((group, index) => ({...group, index}));
  sync(card.querySelector('.stacks'), stacks, group => group.index, () => fromTemplate('stack'), (details, group) => {
    setText(details.querySelector('summary'),
      `Stack of ${plural(group.count, 'thread')} in ${group.task}, for up to ${duration(group.longestRunMillis)}`);
    const lines = group.frames.flatMap(frame => ['\n  at ', finding.message.includes(frame) ? element('mark', '', frame) : frame]);
    const stack = element('div', '', `"${group.thread}"`, ...lines);
    const pre = details.querySelector('pre');
    if (pre.textContent !== stack.textContent) pre.replaceChildren(...stack.childNodes);
  });
}
