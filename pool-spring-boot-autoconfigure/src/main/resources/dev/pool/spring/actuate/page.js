// Reads the endpoint once a second, and shows the pool that the address names.

import {Failure, readPools} from './api.js';
import {record, showCharts} from './charts.js';
import {byId, fromTemplate, setText, sync} from './dom.js';
import {severityOf, showFindings, titleOf} from './findings.js';
import {count, maximum, moment, plural, short} from './format.js';
import {showTasks} from './tasks.js';
import {showTuning} from './tuning.js';

let pools = [];
let readAt;

/** The pool to show while the address names none: the worst off at the first look. */
let fallback;

const addressOf = pool => `#${encodeURIComponent(pool.name)}`;

function show() {
  const worst = severity => pools.find(pool => severityOf(pool.findings[0]) === severity);
  fallback ??= (worst('bad') ?? worst('warn') ?? pools[0])?.name;
  const pool = pools.find(each => addressOf(each) === location.hash) ?? pools.find(each => each.name === fallback) ?? pools[0];
  const findings = pools.flatMap(each => each.findings).length;
  document.title = `${findings ? `(${findings}) ` : ''}${pool ? `${pool.name} · ` : ''}Pools`;
  sync(byId('pools'), pools, each => each.name, () => fromTemplate('pool-link'), (item, each) => showLink(item, each, each === pool));
  byId('total').hidden = findings === 0;
  byId('total').className = `total ${worst('bad') ? 'bad' : 'warn'}`;
  setText(byId('total'), plural(findings, 'finding'));
  byId('no-pools').hidden = Boolean(pool);
  byId('pool').hidden = !pool;
  if (pool) [showTitle, showFindings, showCharts, showTasks, showTuning].forEach(part => part(pool));
}

function showLink(item, pool, current) {
  const link = item.firstChild;
  const [finding] = pool.findings;
  const {active} = pool.threads;
  link.href = addressOf(pool);
  link.className = severityOf(finding);
  if (current && !link.ariaCurrent) queueMicrotask(() => link.scrollIntoView({block: 'nearest', inline: 'center'}));
  link.ariaCurrent = current ? 'page' : null;
  setText(link.querySelector('.name'), pool.name);
  const load = active + pool.queue.size ? `${short(active)} busy · ${short(pool.queue.size)} queued` : 'Idle';
  setText(link.querySelector('.note'), finding ? titleOf(finding) + (pool.findings[1] ? ` +${pool.findings.length - 1}` : '') : load);
  const threads = maximum(pool.settings) ?? Math.max(1, pool.settings.coreSize, pool.threads.size); // As in pool.utilization.
  link.querySelector('i').style.width = `${Math.min(100, 100 * active / threads)}%`;
}

function showTitle({name, state, settings}) {
  setText(byId('name'), name);
  setText(byId('state'), state.toLowerCase());
  const noun = settings.virtualThreads ? 'virtual thread' : 'thread';
  const most = plural(settings.maxSize, noun);
  const range = maximum(settings) === null ? `or more ${noun}s` : `to ${most}`;
  setText(byId('summary'), [
    settings.coreSize === settings.maxSize ? most : `${count(settings.coreSize)} ${range}, ${settings.growth}`,
    settings.queueCapacity ? `${settings.queueType} queue of ${count(settings.queueCapacity)}` : 'no queue',
    `${settings.rejectionPolicy} when full`,
  ].join(' · '));
}

function showConnection(failure) {
  document.body.classList.toggle('offline', Boolean(failure));
  byId('lost').hidden = !failure;
  byId('connection').className = `connection ${failure ? 'bad' : 'good'}`;
  setText(byId('connection'), failure ? 'Offline' : 'Live');
  if (failure) {
    setText(byId('lost-why'), failure.message);
    setText(byId('lost-since'), `${readAt ? `These figures are from ${moment(readAt)}. ` : ''}Trying again…`);
  }
}

async function refresh() {
  try {
    pools = await readPools();
    readAt = Date.now();
    record(pools, readAt);
    showConnection();
    show();
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    showConnection(failure);
  } finally {
    setTimeout(refresh, document.hidden ? 5000 : 1000);
  }
}

addEventListener('hashchange', () => readAt && show());
byId('skip').addEventListener('click', () => byId('main').focus());
refresh();
