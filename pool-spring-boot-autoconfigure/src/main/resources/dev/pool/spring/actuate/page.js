// Reads the endpoint once a second, and shows what the address names.

import {Failure, readOverview, readPool} from './api.js';
import {showCharts} from './charts.js';
import {byId, setName} from './dom.js';
import {worstFirst} from './executors.js';
import {showFindings} from './findings.js';
import {showConnection, showHeader} from './header.js';
import {showHistory} from './history.js';
import {showJobs} from './jobs.js';
import {showOverview} from './overview.js';
import {route} from './route.js';
import {loadSeries} from './series.js';
import {showSidebar} from './sidebar.js';
import {showTasks} from './tasks.js';
import {showTitle} from './title.js';
import {showTuning} from './tuning.js';

const VIEWS = ['overview', 'no-pools', 'unknown', 'pool'];

let timer;
let latestRefresh = 0;
let shownName = route().name;

function showView(view) {
  VIEWS.forEach(id => byId(id).hidden = id !== view);
}

async function load({name, range}) {
  const overview = await readOverview();
  overview.executors = worstFirst(overview.executors);
  if (!overview.executors.some(executor => executor.name === name)) return {overview};
  const [pool, series] = await Promise.all([readPool(name), loadSeries(name, range, overview)]);
  return {overview, pool, series};
}

function show({name, incident}, {overview, pool, series}) {
  showHeader(overview, name);
  byId('side').hidden = !name;
  if (name) showSidebar(overview, name);
  if (pool) {
    showView('pool');
    [showTitle, showFindings, showJobs, showTasks, showTuning].forEach(part => part(pool, overview.now));
    showCharts(pool, series);
    showHistory(pool, incident);
  } else if (name) {
    showView('unknown');
    setName(byId('unknown-name'), name);
  } else {
    showView(overview.executors.length ? 'overview' : 'no-pools');
    showOverview(overview);
  }
}

/** A later call supersedes one that still waits for its answers. */
async function refresh() {
  clearTimeout(timer);
  const own = ++latestRefresh;
  const address = route();
  try {
    const loaded = await load(address);
    if (own !== latestRefresh) return;
    showConnection();
    show(address, loaded);
  } catch (failure) {
    if (!(failure instanceof Failure)) throw failure;
    if (own === latestRefresh) showConnection(failure);
  } finally {
    if (own === latestRefresh) timer = setTimeout(refresh, document.hidden ? 5000 : 1000);
  }
}

addEventListener('hashchange', () => {
  // One pool's form must never stand under another's address, however slowly that loads.
  if (route().name !== shownName) {
    showView(null);
    scrollTo(0, 0);
  }
  shownName = route().name;
  refresh();
});
document.addEventListener('visibilitychange', () => document.hidden || refresh());
byId('skip').addEventListener('click', () => byId('main').focus());
refresh();
