import { isObject } from '../signals/index.js';
import { flag, trackOne, verdictOf } from './episodes.js';
import { isInGear, isUnattended, textOf } from './readings.js';
import type { Rule, Values } from './types.js';

const ATTENDANCE = ['Gear', 'DriverSeatOccupied'];
const LEFT_FOR = { holdS: 600 };

const DOORS = Object.entries({
  DriverFront: "driver's door",
  DriverRear: "rear door on the driver's side",
  PassengerFront: "passenger's door",
  PassengerRear: "rear door on the passenger's side",
  TrunkFront: 'front trunk',
  TrunkRear: 'rear trunk',
});
const WINDOWS = Object.entries({
  FdWindow: "driver's window",
  FpWindow: "passenger's window",
  RdWindow: "rear window on the driver's side",
  RpWindow: "rear window on the passenger's side",
});

export const sentryMode: Rule = {
  severity: 'critical',
  fields: ['SentryMode'],
  takes: ['duration_s'],
  step(context) {
    const mode = textOf(context.values, 'SentryMode');
    const text = mode === 'Panic' ? 'sounded the alarm' : 'was triggered';
    return trackOne(
      context,
      flag(mode === null ? null : mode === 'Aware' || mode === 'Panic'),
      () => ({ message: `Sentry Mode ${text} on ${context.env.vehicleName}.`, data: { sentry_mode: mode } }),
      { settleS: 60 },
    );
  },
};

export const leftUnlocked: Rule = {
  severity: 'warning',
  fields: ['Locked', ...ATTENDANCE],
  takes: ['duration_s'],
  step(context) {
    const { values, env } = context;
    const verdict = verdictOf(
      values.Locked === false && isUnattended(values),
      values.Locked === true || isInGear(values),
    );
    return trackOne(
      context,
      verdict,
      () => ({ message: `${env.vehicleName} was left unlocked.`, data: {} }),
      LEFT_FOR,
    );
  },
};

function openings(values: Values): [string, string][] {
  const doors = values.DoorState;
  return [
    ...DOORS.filter(([door]) => isObject(doors) && doors[door] === true),
    ...WINDOWS.filter(([field]) => values[field] === 'Opened' || values[field] === 'PartiallyOpen'),
  ];
}

const OPENING_FIELDS = ['DoorState', ...WINDOWS.map(([field]) => field)];

export const leftOpen: Rule = {
  severity: 'warning',
  fields: [...OPENING_FIELDS, ...ATTENDANCE],
  takes: ['duration_s'],
  step(context) {
    const { values, env } = context;
    const open = openings(values);
    const shut = open.length === 0 && OPENING_FIELDS.some((field) => (values[field] ?? null) !== null);
    return trackOne(
      context,
      verdictOf(open.length > 0 && isUnattended(values), shut || isInGear(values)),
      () => ({
        message: `${env.vehicleName} was left open: ${open.map(([, name]) => name).join(', ')}.`,
        data: { open: open.map(([key]) => key) },
      }),
      LEFT_FOR,
    );
  },
};
