// What is wrong with a pool now, and what was.

import {byId, element, fromTemplate, setText, sync} from './dom.js';
import {duration, moment, plural} from './format.js';

const TITLES = {
  SELF_DEADLOCK: 'Deadlocked',
  STUCK_TASK: 'Stuck task',
  SATURATED: 'Saturated',
  MAX_UNREACHABLE: 'Held under max-size',
  LOSING_TASKS: 'Losing tasks',
};

export const titleOf = finding => TITLES[finding.kind];

export const severityOf = finding => !finding ? 'good' : finding.kind === 'SELF_DEADLOCK' ? 'bad' : 'warn';

export function showFindings(pool) {
  byId('healthy').hidden = pool.findings.length > 0;
  setText(byId('healthy-why'), pool.threads.active + pool.queue.size > 0 ? 'The pool is at work.' : 'The pool is idle.');
  setText(byId('announce'), pool.findings.map(titleOf).join(', '));
  sync(byId('findings'), pool.findings, finding => `${finding.kind} ${pool.name}`, () => fromTemplate('finding'), (card, finding) => {
    const open = pool.history.find(incident => !incident.cleared && incident.finding.kind === finding.kind);
    fill(card, finding, (open ? `since ${moment(open.started)}` : '') + (finding.lasting ? ' · lasting' : ''));
  });

  const past = pool.history.filter(incident => incident.cleared);
  byId('no-history').hidden = past.length > 0;
  sync(byId('history'), past, incident => `${incident.finding.kind} ${incident.started} ${pool.name}`, pastFinding, () => {});
}

function pastFinding({finding, started, cleared}) {
  const card = fromTemplate('finding');
  fill(card, finding, `${moment(started)}, for ${duration(Date.parse(cleared) - Date.parse(started))}`);
  return element('details', severityOf(finding), element('summary', '', card.querySelector('h2')), card);
}

function fill(card, finding, when) {
  card.className = `finding ${severityOf(finding)}`;
  setText(card.querySelector('.what'), titleOf(finding));
  setText(card.querySelector('.kind'), finding.kind);
  setText(card.querySelector('.when'), when);
  setText(card.querySelector('.message'), finding.message);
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
