import { localClock } from '../../../domain/calendar.js';
import type { Json } from '../../../domain/signals/index.js';
import { toMicros } from '../../../domain/time.js';
import type { UserSettings } from '../../accounts/index.js';
import type { ChargingSession, Drive, Totals } from '../../history/index.js';

// Models are poor at arithmetic, so every figure is converted and rounded here. Its key names its unit.
export type Figures = Record<string, Json>;
type Reader = Pick<UserSettings, 'units' | 'timezone'>;
type Measure = number | null;

const LENGTHS = { metric: { name: 'km', metres: 1000 }, imperial: { name: 'mi', metres: 1609.344 } };

const round = (value: number): number => Math.round(value * 100) / 100;
const per = (value: Measure, divisor: Measure): Measure =>
  value === null || !divisor ? null : round(value / divisor);
const times = (value: Measure, factor: number): Measure => (value === null ? null : value * factor);

function shared(record: Drive | ChargingSession, { units, timezone }: Reader): Figures {
  const { date, minuteOfDay } = localClock(toMicros(record.started_at), timezone);
  const time = [Math.floor(minuteOfDay / 60), minuteOfDay % 60].map((part) => `${part}`.padStart(2, '0'));
  const celsius = record.outside_temp_avg_c;
  return {
    started: `${date} ${time.join(':')}`,
    still_going: record.ended_at === null,
    duration_min: Math.round(record.duration_s / 60),
    start_battery_percent: per(record.start_battery_level, 1),
    end_battery_percent: per(record.end_battery_level, 1),
    ...(units === 'metric'
      ? { outside_celsius: per(celsius, 1) }
      : { outside_fahrenheit: celsius === null ? null : round(celsius * 1.8 + 32) }),
  };
}

export function driveFigures(drive: Drive, reader: Reader): Figures {
  const { name, metres } = LENGTHS[reader.units];
  return {
    ...shared(drive, reader),
    start_place: drive.start_place,
    end_place: drive.end_place,
    [`distance_${name}`]: per(drive.distance_m, metres),
    [`average_speed_${name}_per_h`]: per(drive.avg_speed_mps, metres / 3600),
    [`top_speed_${name}_per_h`]: per(drive.max_speed_mps, metres / 3600),
    energy_used_kwh: per(drive.energy_used_wh, 1000),
    energy_regenerated_kwh: per(drive.energy_regen_wh, 1000),
    energy_is_estimated: drive.energy_source === 'range',
    [`consumption_wh_per_${name}`]: per(times(drive.energy_used_wh, metres), drive.distance_m),
  };
}

export function chargeFigures(charge: ChargingSession, reader: Reader): Figures {
  return {
    ...shared(charge, reader),
    place: charge.place,
    charger_type: charge.charger_type,
    energy_added_kwh: per(charge.energy_added_wh, 1000),
    energy_drawn_from_grid_kwh: per(charge.energy_drawn_wh, 1000),
    energy_is_estimated: charge.energy_source !== null && charge.energy_source !== 'counter',
    peak_power_kw: per(charge.max_power_w, 1000),
    cost: per(charge.cost, 1),
    cost_per_kwh_added: per(times(charge.cost, 1000), charge.energy_added_wh),
    currency: charge.currency,
  };
}

function totalFigures(totals: Totals, { units }: Reader): Record<string, Measure> {
  const { name, metres } = LENGTHS[units];
  return {
    drives: totals.drive_count,
    [`distance_${name}`]: per(totals.distance_m, metres),
    driving_hours: per(totals.driving_s, 3600),
    energy_used_kwh: per(totals.energy_used_wh, 1000),
    [`consumption_wh_per_${name}`]: per(totals.efficiency_wh_per_km, 1000 / metres),
    charges: totals.charge_count,
    energy_added_kwh: per(totals.energy_added_wh, 1000),
    charges_without_a_price: totals.unpriced_charge_count,
    ...Object.fromEntries(totals.costs.map(({ currency, amount }) => [`cost_${currency}`, round(amount)])),
  };
}

export function monthFigures(month: Totals, monthBefore: Totals, reader: Reader): Figures {
  const [now, before] = [totalFigures(month, reader), totalFigures(monthBefore, reader)];
  const change = Object.entries(now).map(([key, value]) => {
    const earlier = before[key] ?? null;
    return [key, value === null || earlier === null ? null : round(value - earlier)];
  });
  return { totals: now, month_before: before, change: Object.fromEntries(change) };
}
