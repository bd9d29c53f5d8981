// Which charts there are, and the choice of their range.

import {Chart} from './chart.js';
import {byId, element, setText, sync} from './dom.js';
import {bounded, duration, short} from './format.js';
import {marksOf} from './marks.js';
import {addressOf} from './route.js';
import {RANGES} from './series.js';

// A line has a colour and reads a step. One that is `optional` is left out where the executor does not know it.
// A `limit` does not stretch the axis far. A figure with `now` is only in the legend, and reads the pool.

const rate = column => step => step[column] == null ? null : step[column] / step.seconds;

const percentiles = timing => ['50', '95', '99'].map((rank, index) =>
  ({label: `p${rank}`, colour: ['blue', 'violet', 'amber'][index], fill: index === 0, read: step => step[`${timing}P${rank}Millis`]}));

const CHARTS = [
  {title: 'Threads', unit: 'peaks', format: short, whole: true, lines: [
    {label: 'Busy', colour: 'blue', fill: true, read: step => step.active},
    {label: 'Started', colour: 'violet', read: step => step.threads},
    {label: 'Target', colour: 'green', optional: true, read: step => step.target},
    {label: 'Max', colour: 'grey', dash: [4, 4], limit: true, read: step => step.max}]},
  {title: 'Queue', unit: 'peaks', format: short, whole: true, lines: [
    {label: 'Waiting', colour: 'blue', fill: true, read: step => step.queued},
    {label: 'Oldest now', format: duration, optional: true, now: pool => pool.queue.oldestWaitMillis},
    {label: 'Capacity', optional: true, now: pool => bounded(pool.settings.queueCapacity)}]},
  {title: 'Throughput', unit: 'per second', format: short, applies: pool => 'completed' in pool, lines: [
    {label: 'Finished', colour: 'blue', fill: true, read: rate('finished')},
    {label: 'Arrived', colour: 'violet', optional: true, read: rate('arrived')},
    {label: 'Lost', colour: 'red', optional: true, read: rate('lost')}]},
  {title: 'Wait time', unit: 'over a minute', format: duration, applies: pool => 'waitMillis' in pool, lines: percentiles('wait')},
  {title: 'Run time', unit: 'over a minute', format: duration, applies: pool => 'runMillis' in pool, lines: percentiles('run')},
];

let charts;

export function showCharts(pool, series) {
  sync(byId('ranges'), RANGES, range => range.id, range => element('a', '', range.label), (link, range) => {
    link.href = addressOf(pool.name, {range: range.id});
    link.ariaCurrent = range === series.range ? 'true' : null;
  });
  setText(byId('step'), `A step is ${duration(series.range.source.stepMillis)}`);
  const marks = marksOf(pool, series);
  for (const key of byId('mark-key').children) key.hidden = !marks.some(mark => mark.type === key.dataset.type);
  charts ??= CHARTS.map(spec => new Chart(spec, byId('charts')));
  charts.forEach(chart => chart.show(pool, series, marks));
}
