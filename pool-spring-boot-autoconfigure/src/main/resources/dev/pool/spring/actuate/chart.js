// One chart, drawn by uPlot, with a legend that reads the step under the cursor or else the latest.

import {colour, element, fromTemplate, setText} from './dom.js';
import {duration, moment} from './format.js';
import {drawMarks} from './marks.js';
import {timeLabels, timeTicks, valueTicks} from './ticks.js';

const HEIGHT = 128;
const HEADROOM = 1.12;

/** A limit further above the values than this would flatten them. */
const LIMIT_REACH = 4;

export class Chart {
  constructor(spec, parent) {
    this.spec = spec;
    this.drawn = spec.lines.filter(line => line.colour).reverse(); // So that the first is on top.
    this.series = {steps: [], from: 0, to: 1};
    this.marks = [];
    this.most = 0;
    this.figure = fromTemplate('chart');
    this.box = this.figure.querySelector('.plot');
    this.box.ariaLabel = `${spec.title} chart. The arrow keys move through time.`;
    setText(this.figure.querySelector('h2'), spec.title);
    this.entries = spec.lines.map(line => element('div', '', element('dt', line.colour, line.label), element('dd')));
    this.figure.querySelector('.legend').append(...this.entries);
    parent.append(this.figure);
    this.plot = new uPlot(this.options(), [[]], this.box);
    new ResizeObserver(() => this.box.clientWidth && this.plot.setSize({width: this.box.clientWidth, height: HEIGHT})).observe(this.box);
    matchMedia('(prefers-color-scheme: dark)').addEventListener('change', () => this.pool && this.plot.redraw());
    this.box.addEventListener('keydown', event => this.move(event));
    this.box.addEventListener('blur', () => this.plot.setCursor({left: -10, top: -10}));
  }

  options() {
    const {format, whole} = this.spec;
    const axis = {stroke: () => colour('muted'), font: `11px ${colour('font')}`, ticks: {show: false}};
    return {
      width: 200,
      height: HEIGHT,
      padding: [8, 26, 0, 0],
      legend: {show: false},
      cursor: {y: false, drag: {x: false}, points: {size: 6}},
      scales: {
        x: {time: false, range: () => [this.series.from, this.series.to]},
        y: {range: () => [0, (this.most || 1) * HEADROOM]},
      },
      axes: [
        {...axis, size: 22, space: 1, incrs: [1e8], grid: {show: false}, filter: (plot, times) => times,
          splits: (plot, index, from, to) => timeTicks(from, to, plot.bbox.width / uPlot.pxRatio),
          values: (plot, times) => timeLabels(times)},
        {...axis, size: format === duration ? 54 : 38, grid: {stroke: () => colour('line'), width: 1},
          splits: (plot, index, from, to) => valueTicks(to, whole || !this.most || (format !== duration && this.most >= 1) ? 1 : 0),
          values: (plot, values) => values.map(format)},
      ],
      series: [{}, ...this.drawn.map(line => ({
        stroke: () => colour(line.colour),
        fill: line.fill ? () => `${colour(line.colour)}22` : undefined,
        dash: line.dash,
        width: 1.5,
        points: {show: false},
        paths: uPlot.paths.stepped({align: -1}),
      }))],
      hooks: {setCursor: [() => this.read()], drawAxes: [plot => drawMarks(plot, this.marks)]},
    };
  }

  move(event) {
    const by = {ArrowLeft: -1, ArrowRight: 1}[event.key];
    const {steps} = this.series;
    if (!by || !steps.length) return;
    event.preventDefault();
    const index = Math.max(0, Math.min(steps.length - 1, (this.plot.cursor.idx ?? steps.length - 1) + by));
    this.plot.setCursor({left: Math.max(0, this.plot.valToPos(steps[index].time, 'x')), top: 0});
  }

  show(pool, series, marks) {
    this.figure.hidden = !(this.spec.applies?.(pool) ?? true);
    Object.assign(this, {pool, series, marks});
    const columns = this.drawn.map(line => series.steps.map(step => line.read(step) ?? null));
    const mostOf = limits => Math.max(0, ...columns.filter((column, index) => Boolean(this.drawn[index].limit) === limits).flat());
    this.most = mostOf(true) <= LIMIT_REACH * Math.max(2, mostOf(false)) ? Math.max(mostOf(true), mostOf(false)) : mostOf(false);
    this.box.classList.toggle('bare', columns.every(column => column.every(value => value === null)));
    setText(this.box.querySelector('.empty'), series.steps.length ? 'No task has finished lately' : 'Collecting…');
    this.plot.setData([series.steps.map(step => step.time), ...columns]);
    this.read();
  }

  read() {
    if (!this.pool) return;
    const {steps} = this.series;
    const pointed = steps[this.plot.cursor.idx];
    setText(this.figure.querySelector('.at'), pointed ? `at ${moment(pointed.time)}` : this.spec.unit);
    this.spec.lines.forEach((line, index) => {
      const readAt = step => line.now ? line.now(this.pool) : step && line.read(step);
      this.entries[index].hidden = Boolean(line.optional) && readAt(steps.at(-1)) == null;
      setText(this.entries[index].lastChild, (line.format ?? this.spec.format)(readAt(pointed ?? steps.at(-1))));
    });
  }
}
