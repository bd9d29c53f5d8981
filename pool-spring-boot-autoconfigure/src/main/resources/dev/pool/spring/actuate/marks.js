// Incidents, changes and starts, drawn on the charts. The history below them says what each was.

import {colour} from './dom.js';
import {severityOf} from './kinds.js';

export const marksOf = (pool, {from, to, starts}) => [
  ...pool.history.map(({finding, started, cleared}) => ({
    type: 'incident',
    colour: severityOf(finding.kind) === 'bad' ? 'red' : 'amber',
    from: Date.parse(started),
    to: cleared ? Date.parse(cleared) : to,
  })),
  ...pool.changes.map(({time}) => ({type: 'change', colour: 'text', from: Date.parse(time), to: Date.parse(time)})),
  ...starts.map(time => ({type: 'start', colour: 'grey', from: time, to: time})),
].filter(mark => mark.to >= from);

export function drawMarks(plot, marks) {
  const {ctx, bbox: {left, top, width, height}} = plot;
  const pixel = uPlot.pxRatio;
  const x = time => Math.max(left, Math.min(left + width, plot.valToPos(time, 'x', true)));
  ctx.save();
  for (const mark of marks) {
    const from = x(mark.from);
    ctx.fillStyle = colour(mark.colour);
    if (mark.type === 'incident') {
      const span = Math.max(2 * pixel, x(mark.to) - from);
      ctx.fillRect(from, top - 4 * pixel, span, 3 * pixel);
      ctx.fillStyle = `${colour(mark.colour)}1c`;
      ctx.fillRect(from, top, span, height);
    } else {
      ctx.fillRect(Math.round(from), top, pixel, height);
      if (mark.type === 'change') ctx.fill(new Path2D(`M${Math.round(from) + pixel / 2} ${top + pixel}l${4 * pixel} ${-6 * pixel}h${-8 * pixel}z`));
    }
  }
  ctx.restore();
}
