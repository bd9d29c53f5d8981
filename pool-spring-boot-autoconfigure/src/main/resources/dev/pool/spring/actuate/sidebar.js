// The list of executors beside a pool, on a wide screen.

import {byId, fromTemplate, sync} from './dom.js';
import {loadOf, matching, showLink} from './executors.js';

const FILTER_FROM = 10;
const filter = byId('side-filter');
let redraw;

/** Scrolls the list alone, where scrollIntoView would move the page too. */
function reveal({offsetTop, offsetHeight}) {
  const side = byId('side');
  if (offsetTop < side.scrollTop || offsetTop + offsetHeight > side.scrollTop + side.clientHeight) side.scrollTop = offsetTop - side.clientHeight / 2;
}

export function showSidebar(overview, name) {
  redraw = () => showSidebar(overview, name);
  filter.hidden = overview.executors.length < FILTER_FROM;
  sync(byId('pools'), matching(overview.executors, filter.value), each => each.name, () => fromTemplate('pool-link'), (item, executor) => {
    const link = item.firstElementChild;
    const current = executor.name === name;
    showLink(link, executor, overview.now, loadOf(executor));
    if (current && !link.ariaCurrent) queueMicrotask(() => reveal(link));
    link.ariaCurrent = current ? 'page' : null;
  });
}

filter.addEventListener('input', () => redraw());
