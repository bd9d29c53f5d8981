// All executors, worst first. Of many, only the first few show until more are asked for, so that the timeline stays near.

import {byId, fromTemplate, setOptional, setText, sync} from './dom.js';
import {loadOf, matching, showLink} from './executors.js';
import {count, duration, plural} from './format.js';
import {showSpark} from './spark.js';
import {showTimeline} from './timeline.js';

const phone = matchMedia('(max-width: 600px)');
const filter = byId('filter');
let all = false;
let redraw;

export function showOverview(overview) {
  redraw = () => showOverview(overview);
  const {executors, now} = overview;
  const troubled = executors.filter(executor => executor.findings.length).length;
  const recovered = executors.filter(executor => executor.past && !executor.findings.length).length;
  setText(byId('verdict'), [
    plural(executors.length, 'executor'),
    troubled ? `${count(troubled)} in trouble now` : 'none in trouble now',
    ...recovered ? [`${count(recovered)} recovered in the last day`] : [],
  ].join(' · '));
  setText(byId('spark-span'), `Last ${duration(overview.recentMillis)}`);

  const first = phone.matches ? 6 : 12;
  const found = matching(executors, filter.value);
  filter.hidden = executors.length <= first && !filter.value;
  byId('no-match').hidden = found.length > 0;
  setOptional(byId('show-all'), found.length > first && (all ? 'Show fewer' : `Show all ${count(found.length)}`));
  sync(byId('cards'), all ? found : found.slice(0, first), each => each.name, () => fromTemplate('pool-card'), (item, executor) => {
    showLink(item.firstElementChild, executor, now, 'No findings');
    setText(item.querySelector('.load'), loadOf(executor));
    setOptional(item.querySelector('.tag'), executor.type && 'watched');
    showSpark(item.querySelector('svg'), executor);
  });
  const shown = new Set(found.map(executor => executor.name));
  showTimeline(overview.incidents.filter(incident => shown.has(incident.pool)), overview);
}

filter.addEventListener('input', () => redraw());
byId('show-all').addEventListener('click', () => {
  all = !all;
  redraw();
});
