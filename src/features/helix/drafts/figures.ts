import { localClock } from '../../../domain/calendar.js';
import type { Json } from '../../../domain/signals/index.js';
import { toMicros } from '../../../domain/time.js';
import { chosenUnits, type Unit, type UnitSettings, unitsOf } from '../../../domain/units.js';
import type { UserSettings } from '../../accounts/index.js';
import type { ChargingSession, Drive, Totals } from '../../history/index.js';

// Models are poor at arithmetic, so every figure is converted and rounded here. Its key names its unit.
export type Figures = Record<string, Json>;
type Reader = UnitSettings & Pick<UserSettings, 'timezone'>;
type Measure = number | null;

const round = (value: number): number => Math.round(value * 100) / 100;
const per = (value: Measure, divisor: Measure): Measure =>
  value === null || !divisor ? null : round(value / divisor);
const times = (value: Measure, factor: number): Measure => (value === null ? null : value * factor);

const inUnit = (value: Measure, { fromSi }: Unit): Measure =>
  value === null || !Number.isFinite(fromSi(value)) ? null : round(fromSi(value));

function consumption(whPerM: Measure, reader: Reader): Record<string, Measure> {
  return {
    [`consumption_${chosenUnits(reader).consumption_unit}`]: inUnit(whPerM, unitsOf(reader).efficiency),
  };
}

function shared(record: Drive | ChargingSession, reader: Reader): Figures {
  const { date, minuteOfDay } = localClock(toMicros(record.started_at), reader.timezone);
  const time = [Math.floor(minuteOfDay / 60), minuteOfDay % 60].map((part) => `${part}`.padStart(2, '0'));
  return {
    started: `${date} ${time.join(':')}`,
    still_going: record.ended_at === null,
    duration_min: Math.round(record.duration_s / 60),
    start_battery_percent: per(record.start_battery_level, 1),
    end_battery_percent: per(record.end_battery_level, 1),
    [`outside_${chosenUnits(reader).temperature_unit}`]: inUnit(
      record.outside_temp_avg_c,
      unitsOf(reader).temperature,
    ),
  };
}

export function driveFigures(drive: Drive, reader: Reader): Figures {
  const { distance, speed } = unitsOf(reader);
  const { distance_m, energy_used_wh } = drive;
  return {
    ...shared(drive, reader),
    start_place: drive.start_place,
    end_place: drive.end_place,
    [`distance_${distance.label}`]: inUnit(distance_m, distance),
    [`average_speed_${distance.label}_per_h`]: inUnit(drive.avg_speed_mps, speed),
    [`top_speed_${distance.label}_per_h`]: inUnit(drive.max_speed_mps, speed),
    energy_used_kwh: per(drive.energy_used_wh, 1000),
    energy_regenerated_kwh: per(drive.energy_regen_wh, 1000),
    energy_is_estimated: drive.energy_source === 'range',
    ...consumption(energy_used_wh === null || !distance_m ? null : energy_used_wh / distance_m, reader),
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

function totalFigures(totals: Totals, reader: Reader): Record<string, Measure> {
  const { distance } = unitsOf(reader);
  const whPerKm = totals.efficiency_wh_per_km;
  return {
    drives: totals.drive_count,
    [`distance_${distance.label}`]: inUnit(totals.distance_m, distance),
    driving_hours: per(totals.driving_s, 3600),
    energy_used_kwh: per(totals.energy_used_wh, 1000),
    ...consumption(times(whPerKm, 1 / 1000), reader),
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
