// The table of task names.

import {byId, element, setText, sync} from './dom.js';
import {LOST, count, duration, sum} from './format.js';

const counted = (outcomes, alarming) => (cell, task) => {
  const total = sum(task, outcomes);
  setText(cell, count(total));
  cell.className = total === 0 ? 'zero' : alarming ? 'alarming' : '';
  cell.title = outcomes.length > 1 ? outcomes.map(outcome => `${count(task[outcome])} ${outcome}`).join(', ') : '';
};

const timed = (timing, percentile) => (cell, task) => {
  setText(cell, duration(task[timing][percentile]));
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
  const name = element('th', '', task.name);
  name.scope = 'row';
  const share = element('td', 'share', element('span', 'bar', element('i')), element('b'));
  return element('tr', '', name, share, ...CELLS.map(() => element('td')));
}

export function showTasks(pool) {
  byId('no-tasks').hidden = pool.tasks.length > 0;
  byId('task-table').hidden = pool.tasks.length === 0;
  sync(byId('tasks'), pool.tasks, task => task.name, newRow, (row, task) => {
    row.querySelector('i').style.width = `${task.share * 100}%`;
    setText(row.querySelector('b'), `${Math.round(task.share * 100)}%`);
    CELLS.forEach((fill, index) => fill(row.cells[index + 2], task));
  });
}
