// Figures as text. One that is absent is a dash, never a zero.

const NONE = '–';
const whole = new Intl.NumberFormat('en');
const brief = new Intl.NumberFormat('en', {notation: 'compact', maximumSignificantDigits: 3});
const UNITS = [[3_600_000, 'h'], [60_000, 'min'], [1000, 's'], [1, 'ms'], [0.001, 'µs']];

export const count = value => value == null ? NONE : whole.format(value);

export const short = value => value == null ? NONE : brief.format(value < 1 ? Number(value.toPrecision(2)) : Math.round(value * 10) / 10);

export const plural = (number, noun) => `${count(number)} ${noun}${number === 1 ? '' : 's'}`;

export function duration(millis) {
  if (millis == null) return NONE;
  if (millis === 0) return '0';
  const [size, unit] = UNITS.find(([size]) => millis >= (size > 1000 ? 2 * size : size)) ?? UNITS.at(-1);
  const value = millis / size;
  return `${Number(value.toFixed(value < 10 ? 1 : 0))} ${unit}`;
}

export const clock = time => new Date(time).toLocaleTimeString([], {hourCycle: 'h23'});

export function moment(time) {
  const date = new Date(time);
  const today = date.toDateString() === new Date().toDateString();
  return today ? clock(date) : `${date.toLocaleDateString([], {month: 'short', day: 'numeric'})}, ${clock(date)}`;
}

export const seconds = millis => duration(Math.max(1000, Math.round(millis / 1000) * 1000));

/** When an incident began, and how long it took. */
export function period({started, cleared}) {
  if (!cleared) return `since ${moment(started)}`;
  const millis = Date.parse(cleared) - Date.parse(started);
  return `${moment(started)}, ${millis < 500 ? 'for an instant' : `for ${seconds(millis)}`}`;
}

/** A setting's key as in YAML. */
export const key = camel => camel.replace(/[A-Z]/g, capital => `-${capital.toLowerCase()}`);

/** A limit, or null if there is none, which the server writes as Java's largest int. */
export const bounded = limit => limit === 2 ** 31 - 1 ? null : limit ?? null;

/** An executor that tells no maximum has a fixed size. */
export const maximum = settings => bounded(settings.maxSize ?? settings.coreSize);

export const LOST = ['rejected', 'discarded', 'expired'];

export const sum = (counts, outcomes) => outcomes.reduce((total, outcome) => total + counts[outcome], 0);
