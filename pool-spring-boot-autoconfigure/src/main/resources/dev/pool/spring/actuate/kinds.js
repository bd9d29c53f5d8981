// The kinds of finding, gravest first.

const TITLES = {
  SELF_DEADLOCK: 'Deadlocked',
  STUCK_TASK: 'Stuck task',
  LATE_JOB: 'Late job',
  SATURATED: 'Saturated',
  MAX_UNREACHABLE: 'Held under max-size',
  LOSING_TASKS: 'Losing tasks',
};

const ORDER = Object.keys(TITLES);

export const titleOf = kind => TITLES[kind] ?? kind;

export const severityOf = kind => !kind ? 'good' : kind === 'SELF_DEADLOCK' ? 'bad' : 'warn';

/** Lower is graver, and none at all comes last. */
export const rankOf = kind => kind ? ORDER.indexOf(kind) : ORDER.length;

/** Names one of an executor's incidents. */
export const incidentKey = (kind, {started}) => `${kind}-${Date.parse(started)}`;
