// The table of a scheduler's jobs.

import {byId, element, rowHeader, setText, sync} from './dom.js';
import {count, duration, key, moment} from './format.js';

const at = time => time ? moment(time) : '–';

function outcomeOf({lastOutcome, failuresInARow}) {
  if (!lastOutcome) return '–';
  return key(lastOutcome) + (failuresInARow > 1 ? `, ${count(failuresInARow)} in a row` : '');
}

const isOverdue = job => job.overdueMillis >= 1000;

const nextOf = job => job.running ? 'running' : isOverdue(job) ? `overdue by ${duration(job.overdueMillis)}` : at(job.nextRun);

/** Each gives a cell's text, and whether it is alarming. */
const CELLS = [
  job => [at(job.lastRun)],
  job => [outcomeOf(job), job.failuresInARow > 0],
  job => [duration(job.lastOutcome ? job.lastRunMillis : null)],
  job => [duration(job.lastRun ? job.latenessMillis : null)],
  job => [count(job.missed), job.missed > 0],
  job => [nextOf(job), isOverdue(job)],
];

const newRow = job => element('tr', '', rowHeader(job.name), ...CELLS.map(() => element('td')));

export function showJobs({jobs = []}) {
  byId('job-card').hidden = jobs.length === 0;
  sync(byId('jobs'), jobs, job => job.name, newRow, (row, job) => CELLS.forEach((read, index) => {
    const [text, alarming] = read(job);
    setText(row.cells[index + 1], text);
    row.cells[index + 1].className = alarming ? 'alarming' : '';
  }));
}
