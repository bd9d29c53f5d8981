// What an executor is, what size it has chosen, and for a watched one what it would gain as a pool.

import {byId, setName, setOptional, setText} from './dom.js';
import {bounded, count, maximum, plural} from './format.js';

const OUR_SCHEDULER = 'Set any pool.scheduler key, and declare no scheduler bean of your own.';

/** By the type of a watched executor, the change that makes it a pool. Servers and the rest have none. */
const MOVES = {
  ThreadPoolTaskExecutor: 'Write new PoolTaskExecutor() in place of new ThreadPoolTaskExecutor().',
  ThreadPoolExecutor: 'Name it under pool.executors, and inject that bean in place of this one.',
  ThreadPoolTaskScheduler: OUR_SCHEDULER,
  SimpleAsyncTaskScheduler: OUR_SCHEDULER,
  ScheduledThreadPoolExecutor: 'Set any pool.scheduler key, and schedule on the bean taskScheduler.',
};

function threadsOf(settings) {
  if (settings.coreSize === undefined) return null;
  const noun = settings.virtualThreads ? 'virtual thread' : 'thread';
  const most = maximum(settings);
  if (most === settings.coreSize) return plural(most, noun);
  const range = most === null ? `or more ${noun}s` : `to ${plural(most, noun)}`;
  return `${count(settings.coreSize)} ${range}${settings.growth ? `, ${settings.growth}` : ''}`;
}

function queueOf({queueCapacity, queueType}) {
  if (queueCapacity === undefined) return null;
  if (queueCapacity === 0) return 'no queue';
  return bounded(queueCapacity) ? `${queueType ?? ''} queue of ${count(queueCapacity)}`.trim() : 'unbounded queue';
}

export function showTitle({name, type, state, settings, threads, sizing, tasks}) {
  setName(byId('name'), name);
  setText(byId('state'), state.toLowerCase());
  setOptional(byId('type'), type && `watched ${type}`);
  const whenFull = settings.rejectionPolicy && `${settings.rejectionPolicy} when full`;
  setText(byId('summary'), [threadsOf(settings), queueOf(settings), whenFull].filter(Boolean).join(' · '));

  byId('sizing').hidden = !sizing;
  setText(byId('target'), sizing ? `Aims at ${plural(threads.target, 'thread')}.` : '');
  setText(byId('reason'), sizing?.reason ?? '');

  byId('watched').hidden = Boolean(tasks);
  byId('gains').hidden = !MOVES[type];
  byId('job-gain').hidden = !/Schedule/.test(type);
  setText(byId('move'), MOVES[type] ?? '');
}
