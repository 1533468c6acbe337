import { asNumber, LEVEL_FIELDS, levelOf } from '../signals/readings.js';
import type { FieldName } from '../signals/types.js';
import { above, below, track, trackOne, unchanged } from './episodes.js';
import { quantity } from './format.js';
import type { Rule, RuleSpec, SpecProblem } from './types.js';

const TIRES: [FieldName, string][] = [
  ['TpmsPressureFl', 'front left'],
  ['TpmsPressureFr', 'front right'],
  ['TpmsPressureRl', 'rear left'],
  ['TpmsPressureRr', 'rear right'],
];

const LOW_BATTERY_PERCENT = 20;
const LOW_PRESSURE_PA = 240_000;
const HOT_CABIN_C = 40;
const BUDGET_PERCENT = 80;

function thresholdWithin(min: number, max: number, unit: string): (spec: RuleSpec) => SpecProblem | null {
  return ({ threshold }) =>
    threshold === null || (threshold >= min && threshold <= max)
      ? null
      : { field: 'threshold', message: `Expected ${min} to ${max}, in ${unit}.` };
}

export const batteryLow: Rule = {
  severity: 'warning',
  fields: LEVEL_FIELDS,
  takes: ['duration_s'],
  defaultThreshold: LOW_BATTERY_PERCENT,
  check: thresholdWithin(0, 100, 'percent'),
  step(context) {
    const { spec, state, values, changed, env } = context;
    // A car may stream only one of the two, which leaves the other stale.
    const source =
      LEVEL_FIELDS.find((field) => changed.includes(field) && asNumber(values[field]) !== null) ??
      state.source;
    const level = source ? asNumber(values[source]) : levelOf(values);
    const threshold = spec.threshold ?? LOW_BATTERY_PERCENT;
    return trackOne(
      source === state.source ? context : { ...context, state: { ...state, source } },
      below(level, threshold, Math.min(3, 100 - threshold)),
      () => ({
        message: `${env.vehicleName}'s battery is at ${quantity(level ?? threshold, '%', env.units)}, below ${threshold}%.`,
        data: { battery_level: level, threshold },
      }),
    );
  },
};

export const speedLimit: Rule = {
  severity: 'warning',
  fields: ['VehicleSpeed', 'Gear'],
  takes: ['duration_s'],
  check: ({ threshold }) =>
    threshold !== null && threshold >= 0
      ? null
      : { field: 'threshold', message: 'Expected a speed of 0 or more, in m/s.' },
  step(context) {
    const { spec, values, env } = context;
    const { threshold } = spec;
    if (threshold === null) return unchanged(context);
    // A parked car reports no speed at all.
    const speed = asNumber(values.VehicleSpeed) ?? (values.Gear === 'P' ? 0 : null);
    return trackOne(context, above(speed, threshold, threshold * 0.1), () => ({
      message: `${env.vehicleName} is going ${quantity(speed ?? threshold, 'm/s', env.units)}, over the limit of ${quantity(threshold, 'm/s', env.units)}.`,
      data: { speed_mps: speed, threshold },
    }));
  },
};

export const tirePressureLow: Rule = {
  severity: 'warning',
  fields: TIRES.map(([field]) => field),
  takes: ['duration_s'],
  defaultThreshold: LOW_PRESSURE_PA,
  check: thresholdWithin(50_000, 1_000_000, 'pascals (1 bar is 100000)'),
  step(context) {
    const { spec, values, env } = context;
    const threshold = spec.threshold ?? LOW_PRESSURE_PA;
    return track(
      context,
      TIRES.map(([field, tire]) => {
        // A sensor that has not woken reads 0.
        const pressure = asNumber(values[field]) || null;
        return {
          key: field,
          // Wide, because a drive warms a soft tyre back over the threshold.
          verdict: below(pressure, threshold, 30_000),
          notice: () => ({
            message: `${env.vehicleName}'s ${tire} tyre is at ${quantity(pressure ?? threshold, 'Pa', env.units)}, below ${quantity(threshold, 'Pa', env.units)}.`,
            data: { field, pressure_pa: pressure, threshold },
          }),
        };
      }),
    );
  },
};

export const cabinHot: Rule = {
  severity: 'warning',
  fields: ['InsideTemp'],
  takes: ['duration_s'],
  defaultThreshold: HOT_CABIN_C,
  check: thresholdWithin(0, 90, 'degrees Celsius'),
  step(context) {
    const { spec, values, env } = context;
    const threshold = spec.threshold ?? HOT_CABIN_C;
    const temperature = asNumber(values.InsideTemp);
    return trackOne(context, above(temperature, threshold, 3), () => ({
      message: `${env.vehicleName}'s cabin is at ${quantity(temperature ?? threshold, 'degC', env.units)}, above ${quantity(threshold, 'degC', env.units)}.`,
      data: { inside_temp_c: temperature, threshold },
    }));
  },
};

export const budget: Rule = {
  severity: 'warning',
  fields: [],
  takes: [],
  defaultThreshold: BUDGET_PERCENT,
  check: thresholdWithin(1, 100, 'percent of the budget'),
  step(context) {
    const share = context.health?.budgetShare ?? null;
    if (share === null) return unchanged(context);
    const threshold = context.spec.threshold ?? BUDGET_PERCENT;
    const verdict =
      share >= threshold / 100 ? 'on' : above(share * 100, threshold, Math.min(5, threshold / 2));
    return trackOne(context, verdict, () => ({
      message: `${Math.round(share * 100)}% of the Tesla API budget is spent.`,
      data: { budget_share: share, threshold },
    }));
  },
};
