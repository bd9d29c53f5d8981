// An executor's small chart: busy threads against their maximum, the queue against its own peak, and a tick for losses.

const WIDTH = 120;
const HEIGHT = 30;

/** Steps from the left edge to the right, with nothing drawn before the first value. */
function steps(values, top) {
  const width = WIDTH / values.length;
  const first = values.findIndex(value => value !== null);
  if (first < 0) return '';
  const heights = values.slice(first).map(value => `V${(HEIGHT * (1 - (value ?? 0) / top)).toFixed(1)}h${width}`);
  return `M${first * width} ${HEIGHT}${heights.join('')}V${HEIGHT}`;
}

export function showSpark(svg, {recent: {active, queued, lost = []}, max}) {
  const width = WIDTH / active.length;
  const draw = (name, path) => svg.querySelector(`.${name}`).setAttribute('d', path);
  draw('blue', steps(active, Math.max(1, max ?? 0, ...active)));
  draw('violet', queued.some(Boolean) ? steps(queued, Math.max(10, ...queued)) : '');
  draw('red', lost.map((value, index) => value ? `M${index * width} -4h${width}v3h${-width}z` : '').join(''));
}
