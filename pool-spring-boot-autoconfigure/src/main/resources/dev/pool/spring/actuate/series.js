// The past of a pool, as the server keeps it. Only what is new is fetched, and what was seen before a restart stays.

import {readSeries} from './api.js';

const MINUTE = 60_000;
const SLACK_MILLIS = 1500;
const KEPT_SERIES = 8;

const SECONDS = {query: {}, stepMillis: 1000, keptMillis: 15 * MINUTE};
const DAY = {query: {range: 'day'}, stepMillis: 2 * MINUTE, keptMillis: 24 * 60 * MINUTE};

export const RANGES = [
  {id: '2m', label: '2 min', millis: 2 * MINUTE, source: SECONDS},
  {id: '15m', label: '15 min', millis: 15 * MINUTE, source: SECONDS},
  {id: '3h', label: '3 h', millis: 180 * MINUTE, source: DAY},
  {id: '24h', label: '24 h', millis: 24 * 60 * MINUTE, source: DAY},
];

const USUAL = RANGES[1];

/** The shortest range, from the usual one up, that goes back so far. */
export const rangeReaching = millis => (RANGES.find(range => range.millis >= Math.max(millis, USUAL.millis)) ?? RANGES.at(-1)).id;

/** The steps of the series that were shown last, least recently shown first. */
const cache = new Map();

/** Each start of the application that this page has seen. */
const starts = new Set();

export async function loadSeries(name, rangeId, {now, started}) {
  const range = RANGES.find(each => each.id === rangeId) ?? USUAL;
  const {query, stepMillis, keptMillis} = range.source;
  const key = `${stepMillis} ${name}`;
  const start = Date.parse(started);
  starts.add(start);

  const known = (cache.get(key) ?? []).filter(step => step.time > now - keptMillis && step.time <= now + SLACK_MILLIS);
  // The last step may have been under way, unless it is of a process that has ended.
  if (known.at(-1)?.start === start) known.pop();
  const columns = await readSeries(name, {...query, after: known.at(-1)?.time ?? 0});
  const steps = known.concat(columns.time.map((time, index) =>
    ({start, ...Object.fromEntries(Object.entries(columns).map(([column, values]) => [column, values[index]]))})));
  cache.delete(key);
  cache.set(key, steps);
  if (cache.size > KEPT_SERIES) cache.delete(cache.keys().next().value);

  const shown = steps.filter(step => step.time > now - range.millis);
  const from = Math.max(now - range.millis, Math.min(now - MINUTE, ...starts, shown[0]?.time ?? now));
  return {range, from, to: Math.max(now, shown.at(-1)?.time ?? 0), starts: [...starts], steps: withGaps(shown, stepMillis)};
}

/** A step is drawn back to the one before. So the first of each run gets a beginning, after an empty step that is the gap. */
function withGaps(steps, stepMillis) {
  return steps.flatMap((step, index) => {
    const before = steps[index - 1];
    const reach = Math.max(stepMillis, step.seconds * 1000) + SLACK_MILLIS;
    if (before?.start === step.start && step.time - before.time <= reach) return [step];
    const began = Math.min(step.time - 1, Math.max(step.time - step.seconds * 1000, step.start, (before?.time ?? 0) + 2));
    return [...before ? [{time: began - 1}] : [], {...step, time: began}, step];
  });
}
