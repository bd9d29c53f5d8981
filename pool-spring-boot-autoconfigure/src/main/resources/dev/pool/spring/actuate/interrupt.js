// Lets the operator interrupt one stuck task. The dialog holds on to the task for which it was opened.

import {Failure, Unanswered, writePool} from './api.js';
import {byId, fromTemplate, setName, setOptional, setText, sync} from './dom.js';
import {clock, duration} from './format.js';

const dialog = byId('confirm');
const NOTICE_MILLIS = 30_000;

let asked;
let notice;

/** `card` is the pool's STUCK_TASK finding, if it has one. */
export function showStuckTasks(pool, card) {
  if (notice && (notice.pool !== pool.name || Date.now() - notice.time > NOTICE_MILLIS)) report(null);
  if (!card || !pool.writable) return;
  sync(card.querySelector('.stuck'), pool.stuck ?? [], task => task.id, () => fromTemplate('stuck-task'), (row, task) => {
    setName(row.querySelector('.name'), task.name);
    setText(row.querySelector('.note'), `on ${task.thread} for ${duration(task.runMillis)}`);
    row.querySelector('button').onclick = () => ask(pool.name, task);
  });
}

function ask(pool, task) {
  asked = {pool, task};
  setName(byId('confirm-task'), task.name);
  setText(byId('confirm-thread'), task.thread);
  dialog.showModal();
}

function report(pool, text, tone = '') {
  notice = pool && {pool, time: Date.now()};
  setOptional(byId('interrupted'), text);
  byId('interrupted').className = `notice ${tone}`;
  if (text) byId('interrupted').scrollIntoView({block: 'nearest'});
}

byId('confirm-no').addEventListener('click', () => dialog.close());
addEventListener('hashchange', () => dialog.close());

byId('confirm-yes').addEventListener('click', async () => {
  const {pool, task} = asked;
  dialog.close();
  report(pool, `Interrupting ${task.name}…`);
  try {
    await writePool(pool, 'POST', {interrupt: task.id});
    if (notice?.pool === pool) report(pool, `Interrupted ${task.name} at ${clock(Date.now())}.`, 'good');
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    if (notice?.pool !== pool) return;
    if (failure instanceof Unanswered) report(pool, `No answer came, so ${task.name} may or may not have been interrupted.`, 'warn');
    else report(pool, failure.message, 'bad');
  }
});
