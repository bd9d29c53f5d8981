// Where an axis has its labels.

const LABEL_PIXELS = 64;

/** None is more than twice the one before, so that every axis gets at least two labels. */
const TIME_STEPS = [10, 15, 30, 60, 120, 180, 300, 600, 900, 1800, 3600, 7200, 10_800, 21_600, 43_200].map(seconds => seconds * 1000);

function multiples(step, from, to) {
  const first = Math.ceil(from / step);
  return Array.from({length: Math.floor(to / step) - first + 1}, (unused, index) => (first + index) * step);
}

/** Round times of the local clock. */
export function timeTicks(from, to, pixels) {
  const most = Math.max(4, Math.min(7, pixels / LABEL_PIXELS));
  const step = TIME_STEPS.find(each => (to - from) / each <= most) ?? TIME_STEPS.at(-1);
  const offset = new Date(to).getTimezoneOffset() * 60_000;
  const crowded = step < 60_000 && pixels * step / (to - from) < LABEL_PIXELS;
  const ticks = multiples(step, from - offset, to - offset);
  return (crowded && ticks.length > 3 ? ticks.filter(time => time % (2 * step) === 0) : ticks).map(time => time + offset);
}

export function timeLabels(times) {
  const timeStyle = times.every(time => time % 60_000 === 0) ? 'short' : 'medium';
  return times.map(time => new Date(time).toLocaleTimeString([], {hourCycle: 'h23', timeStyle}));
}

/** From zero in steps of 1, 2 or 5 times a power of ten, of which none is below `least`. */
export function valueTicks(top, least) {
  const power = 10 ** Math.floor(Math.log10(top / 4));
  return multiples(Math.max(least, [1, 2, 5, 10].map(digit => digit * power).find(step => top / step <= 4.5)), 0, top);
}
