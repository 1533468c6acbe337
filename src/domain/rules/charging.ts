import { nextRun } from '../cron.js';
import { distanceBetween } from '../geometry.js';
import { asCoordinates, asNumber, asText, LEVEL_FIELDS, levelOf } from '../signals/readings.js';
import type { FieldName, Values } from '../signals/types.js';
import { HOUR } from '../time.js';
import { track, unchanged, verdictOf } from './episodes.js';
import { quantity } from './format.js';
import { fencesOf, marginOf } from './places.js';
import type { Context, Notice, Rule } from './types.js';

const STATE = 'DetailedChargeState';
const CHARGE_FIELDS: FieldName[] = [STATE, 'ChargeLimitSoc', ...LEVEL_FIELDS];
/** A reminder that downtime delayed by more than this is dropped. */
const REMINDER_GRACE = HOUR;

function isWithin(percent: number, values: Values): boolean {
  const level = levelOf(values);
  const limit = asNumber(values.ChargeLimitSoc);
  return level !== null && limit !== null && level >= limit - percent;
}

function chargeNotice({ values, env }: Context, text: string, data: Notice['data'] = {}): Notice {
  const level = levelOf(values);
  const battery = level === null ? '' : ` The battery is at ${quantity(level, '%', env.units)}.`;
  return { message: `${env.vehicleName} ${text}.${battery}`, data: { battery_level: level, ...data } };
}

export const chargeComplete: Rule = {
  severity: 'info',
  fields: CHARGE_FIELDS,
  takes: ['duration_s'],
  step(context) {
    const state = asText(context.values[STATE]);
    // Topping up on the same plug belongs to the charge that was announced.
    const anew = state === 'Disconnected' || (state === 'Charging' && !isWithin(3, context.values));
    const verdict = state === null ? 'unknown' : verdictOf(state === 'Complete', anew);
    return track(context, [
      { key: STATE, edge: true, verdict, notice: () => chargeNotice(context, 'finished charging') },
    ]);
  },
};

export const chargeInterrupted: Rule = {
  severity: 'warning',
  fields: CHARGE_FIELDS,
  takes: ['duration_s'],
  step(context) {
    const state = asText(context.values[STATE]);
    const stopped = state === 'Stopped' || state === 'NoPower';
    // Forgetting the charge keeps a car that is plugged in to wait for its schedule quiet.
    if (state === 'Disconnected' || state === 'Complete' || (stopped && isWithin(1, context.values)))
      return track(context, []);
    const verdict = stopped || state === 'Charging' ? verdictOf(stopped, true) : 'unknown';
    const text =
      state === 'NoPower' ? 'stopped charging: the charger has no power' : 'stopped charging early';
    const notice = (): Notice => chargeNotice(context, text, { charge_state: state });
    // Unplugging by hand passes through Stopped, hence the wait.
    return track(context, [{ key: STATE, edge: true, verdict, notice }], { holdS: 60 });
  },
};

function reminder(context: Context): Notice | null {
  const position = asCoordinates(context.values.Location);
  if (!position || context.values[STATE] !== 'Disconnected') return null;
  const fence = fencesOf(context).find(
    (each) => distanceBetween(each, position) <= each.radius + marginOf(each),
  );
  if (!fence) return null;
  return chargeNotice(context, `is at ${fence.name} and not plugged in`, {
    geofence_id: fence.id,
    geofence_name: fence.name,
  });
}

export const notPluggedIn: Rule = {
  severity: 'warning',
  fields: [STATE, 'Location', ...LEVEL_FIELDS],
  takes: ['geofence_id', 'time'],
  check: ({ params }) =>
    params.time ? null : { field: 'params.time', message: 'Expected a time of day, as HH:MM.' },
  step(context) {
    const { spec, state, ts, env } = context;
    const { time } = spec.params;
    if (!time) return unchanged(context);
    const schedule = `${time} ${env.timezone}`;
    const due = state.due?.schedule === schedule ? state.due.at : null;
    if (due !== null && ts < due) return { state, firings: [], wakeAt: due };
    const notice = due !== null && ts - due <= REMINDER_GRACE ? reminder(context) : null;
    const at = nextRun(`${Number(time.slice(3))} ${Number(time.slice(0, 2))} * * *`, env.timezone, ts);
    return { state: { due: { at, schedule } }, firings: notice ? [{ at: ts, ...notice }] : [], wakeAt: at };
  },
};
