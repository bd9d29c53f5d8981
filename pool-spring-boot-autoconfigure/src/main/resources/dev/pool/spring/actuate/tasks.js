// The table of task names.

import {byId, element, rowHeader, setText, sync} from './dom.js';
import {LOST, count, duration, key, sum} from './format.js';

const counted = (outcomes, alarming) => (cell, task) => {
  const total = sum(task, outcomes);
  const parts = outcomes.length > 1 ? outcomes.filter(outcome => task[outcome]) : [];
  setText(cell.firstChild, count(total));
  setText(cell.lastChild, parts.map(outcome => `${parts.length > 1 ? `${count(task[outcome])} ` : ''}${key(outcome)}`).join('\n'));
  cell.className = total === 0 ? 'zero' : alarming ? 'alarming' : '';
};

const timed = (timing, percentile) => (cell, task) => {
  setText(cell.firstChild, duration(task[timing][percentile]));
  cell.className = task[timing][percentile] == null ? 'zero' : '';
};

const CELLS = [
  counted(['running']),
  counted(['queued']),
  counted(['succeeded']),
  counted(['failed'], true),
  counted(LOST, true),
  counted(['cancelled', 'abandoned', 'callerRan']),
  timed('waitMillis', 'p50'),
  timed('waitMillis', 'p99'),
  timed('runMillis', 'p50'),
  timed('runMillis', 'p99'),
];

function newRow(task) {
  const share = element('td', 'share', element('span', 'bar', element('i')), element('b'));
  return element('tr', '', rowHeader(task.name), share, ...CELLS.map(() => element('td', '', element('span'), element('small'))));
}

export function showTasks(pool) {
  byId('task-card').hidden = !pool.tasks;
  if (!pool.tasks) return;
  byId('no-tasks').hidden = pool.tasks.length > 0;
  byId('task-table').hidden = pool.tasks.length === 0;
  sync(byId('tasks'), pool.tasks, task => task.name, newRow, (row, task) => {
    row.querySelector('i').style.width = `${task.share * 100}%`;
    setText(row.querySelector('b'), `${Math.round(task.share * 100)}%`);
    CELLS.forEach((fill, index) => fill(row.cells[index + 2], task));
  });
}
