import { type FieldName, isObject, type Values } from '../signals/index.js';
import { asText, isInGear } from '../signals/readings.js';
import { flag, trackOne, verdictOf } from './episodes.js';
import type { Rule } from './types.js';

const ATTENDANCE: FieldName[] = ['Gear', 'DriverSeatOccupied'];
const LEFT_FOR = { holdS: 600 };

const DOORS = Object.entries({
  DriverFront: "driver's door",
  DriverRear: "rear door on the driver's side",
  PassengerFront: "passenger's door",
  PassengerRear: "rear door on the passenger's side",
  TrunkFront: 'front trunk',
  TrunkRear: 'rear trunk',
});
const WINDOWS: [FieldName, string][] = [
  ['FdWindow', "driver's window"],
  ['FpWindow', "passenger's window"],
  ['RdWindow', "rear window on the driver's side"],
  ['RpWindow', "rear window on the passenger's side"],
];

/** Nothing says that the car is in use. Not every car reports its seat. */
function isUnattended(values: Values): boolean {
  return !isInGear(values.Gear) && values.DriverSeatOccupied !== true;
}

export const sentryMode: Rule = {
  severity: 'critical',
  fields: ['SentryMode'],
  takes: ['duration_s'],
  step(context) {
    const mode = asText(context.values.SentryMode);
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
      values.Locked === true || isInGear(values.Gear),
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

const OPENING_FIELDS: FieldName[] = ['DoorState', ...WINDOWS.map(([field]) => field)];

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
      verdictOf(open.length > 0 && isUnattended(values), shut || isInGear(values.Gear)),
      () => ({
        message: `${env.vehicleName} was left open: ${open.map(([, name]) => name).join(', ')}.`,
        data: { open: open.map(([key]) => key) },
      }),
      LEFT_FOR,
    );
  },
};
