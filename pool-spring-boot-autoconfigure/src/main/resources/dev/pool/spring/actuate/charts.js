// The server keeps no series, so the charts show what this page has seen: at most five minutes, of every pool.

import {byId, element, fromTemplate, setText} from './dom.js';
import {LOST, clock, duration, maximum, short, sum} from './format.js';

const LONGEST_SECONDS = 300;
const SHORTEST_SECONDS = 30;
const GAP_SECONDS = 8;
const RATE_SAMPLES = 3;
const HEIGHT = 124;
const WHOLE_STEPS = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8].flatMap(power => [power, 2 * power, 5 * power]);

const percentiles = timing => ['p50', 'p95', 'p99'].map((label, index) =>
  ({label, colour: ['blue', 'violet', 'amber'][index], fill: index === 0, read: pool => pool[timing][label]}));

const CHARTS = [
  {title: 'Threads', format: short, whole: true, stepped: true, series: [
    {label: 'Busy', colour: 'blue', fill: true, read: pool => pool.threads.active},
    {label: 'Started', colour: 'violet', read: pool => pool.threads.size},
    {label: 'Max', colour: 'grey', dash: [4, 4], read: pool => maximum(pool.settings)}]},
  {title: 'Queue', format: short, whole: true, series: [
    {label: 'Waiting', colour: 'blue', fill: true, read: pool => pool.queue.size},
    {label: 'Oldest', format: duration, read: pool => pool.queue.oldestWaitMillis},
    {label: 'Capacity', read: pool => pool.settings.queueCapacity}]},
  {title: 'Throughput', unit: 'per second', format: short, series: [
    {label: 'Finished', colour: 'blue', fill: true, rate: true, read: pool => sum(pool.outcomes, ['succeeded', 'failed'])},
    {label: 'Arrived', colour: 'violet', rate: true, read: pool => pool.submitted},
    {label: 'Lost', colour: 'red', rate: true, read: pool => sum(pool.outcomes, LOST)}]},
  {title: 'Wait time', unit: 'over the last minute', format: duration, series: percentiles('waitMillis')},
  {title: 'Run time', unit: 'over the last minute', format: duration, series: percentiles('runMillis')},
];

/** By pool name: samples of {time, values}, where values maps each series to its reading. A gap has none. */
const records = new Map();

export function record(pools, millis) {
  const time = millis / 1000;
  for (const pool of pools) {
    const samples = (records.get(pool.name) ?? []).filter(sample => sample.time > time - LONGEST_SECONDS && sample.time < time);
    if (time - samples.at(-1)?.time > GAP_SECONDS) samples.push({time: time - 1, values: new Map()});
    samples.push({time, values: new Map(CHARTS.flatMap(chart => chart.series).map(series => [series, series.read(pool)]))});
    records.set(pool.name, samples);
  }
}

function column(samples, series) {
  return samples.map((sample, index) => {
    const value = sample.values.get(series);
    if (!series.rate) return value ?? null;
    const span = samples.slice(Math.max(0, index - RATE_SAMPLES), index + 1);
    const rate = (value - span[0].values.get(series)) / (sample.time - span[0].time);
    return rate >= 0 && span.every(each => each.values.size) ? rate : null; // A restart makes counts fall.
  });
}

const colour = name => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();

class Chart {
  constructor(spec) {
    this.spec = spec;
    this.columns = [];
    this.figure = fromTemplate('chart');
    this.box = this.figure.querySelector('.plot');
    this.box.ariaLabel = `${spec.title} chart. The arrow keys move through time.`;
    setText(this.figure.querySelector('h2'), spec.title);
    this.readings = spec.series.map(series => {
      const reading = element('dd');
      this.figure.querySelector('.legend').append(element('div', '', element('dt', series.colour, series.label), reading));
      return reading;
    });
    byId('charts').append(this.figure);
    this.plot = new uPlot(this.options(), [[]], this.box);
    new ResizeObserver(() => this.plot.setSize({width: this.box.clientWidth, height: HEIGHT})).observe(this.box);
    this.box.addEventListener('keydown', event => this.step(event));
    this.box.addEventListener('blur', () => this.plot.setCursor({left: -10, top: -10}));
  }

  options() {
    const {series, format, whole, stepped} = this.spec;
    const axis = {stroke: () => colour('muted'), font: `11px ${colour('font')}`, ticks: {show: false}};
    return {
      width: 200,
      height: HEIGHT,
      padding: [8, 6, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false}, points: {size: 6}},
      scales: {
        x: {range: (plot, first, last) => [Math.min(first, last - SHORTEST_SECONDS), last]},
        y: {range: (plot, least, most) => [0, Math.max(most * 1.15, whole ? 1 : 0) || 1]},
      },
      axes: [
        {...axis, size: 22, space: 95, grid: {show: false},
          values: (plot, times) => times.map(time => plot.valToPos(time, 'x') > plot.over.clientWidth - 20 ? '' : clock(time * 1000))},
        {...axis, size: format === duration ? 52 : 38, space: 22, grid: {stroke: () => colour('line'), width: 1},
          ...(whole && {incrs: WHOLE_STEPS}), values: (plot, values) => values.map(format)},
      ],
      // Last first, so that the first is drawn on top.
      series: [{}, ...[...series].reverse().map(each => ({
        show: Boolean(each.colour),
        stroke: () => colour(each.colour ?? 'grey'),
        fill: each.fill ? () => `${colour(each.colour)}22` : undefined,
        dash: each.dash,
        width: 1.75,
        points: {show: false},
        ...(stepped && {paths: uPlot.paths.stepped({align: 1})}),
      }))],
      hooks: {setCursor: [() => this.read()]},
    };
  }

  step(event) {
    const by = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    if (!by) return;
    event.preventDefault();
    const times = this.columns[0];
    const index = Math.max(0, Math.min(times.length - 1, (this.plot.cursor.idx ?? times.length - 1) + by));
    this.plot.setCursor({left: this.plot.valToPos(times[index], 'x'), top: 0});
  }

  show(samples) {
    this.columns = [samples.map(sample => sample.time), ...this.spec.series.map(series => column(samples, series))];
    const blank = this.columns.slice(1).every(values => values.every(value => value === null));
    this.box.classList.toggle('bare', blank || samples.length < 2);
    setText(this.box.querySelector('.empty'), samples.length < 2 ? 'Collecting…' : 'No task has finished lately');
    this.plot.setData([this.columns[0], ...this.columns.slice(1).reverse()]);
    this.read();
  }

  /** The legend reads the sample under the cursor, or else the latest. */
  read() {
    const [times, ...values] = this.columns;
    if (!times) return;
    const pointed = this.plot.cursor.idx;
    const index = Math.min(pointed ?? Infinity, times.length - 1);
    setText(this.figure.querySelector('.at'), pointed == null ? this.spec.unit ?? '' : `at ${clock(times[index] * 1000)}`);
    this.spec.series.forEach((series, at) => setText(this.readings[at], (series.format ?? this.spec.format)(values[at][index])));
  }
}

let charts;

export function showCharts(pool) {
  charts ??= CHARTS.map(spec => new Chart(spec));
  charts.forEach(chart => chart.show(records.get(pool.name)));
}
