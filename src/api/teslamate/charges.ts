import { badRequest } from '../../domain/errors.js';
import { MINUTE, type Micros, toMicros } from '../../domain/time.js';
import type { ChargingReading, ChargingSession } from '../../features/history/index.js';
import { decimal, durationOf, type Format, kilo, listOrNull, whole } from './format.js';
import { type CarVisit, finished, idIn, pageOf, recordFilterOf, withCar } from './visit.js';

/** After this long without a reading, a charge is no longer the current one. */
const CURRENT_FOR: Micros = 15 * MINUTE;

/** The apps tell AC from DC by the phases alone, and take 0 for DC. */
export function phasesOf(stated: number | null, isDc: boolean): number {
  return isDc ? 0 : Math.max(1, whole(stated));
}

/** What a finished charge and the current one have in common. */
function summaryOf(format: Format, charge: ChargingSession): object {
  return {
    charge_id: charge.id,
    start_date: format.time(charge.started_at),
    address: charge.place ?? charge.billed_site_name ?? '',
    charge_energy_added: decimal(kilo(charge.energy_added_wh)),
    cost: charge.cost ?? 0,
    ...durationOf(charge.duration_s),
    odometer: format.length(charge.odometer_m),
  };
}

function chargeOf(format: Format, charge: ChargingSession): object {
  const range = {
    start_range: format.length(charge.start_range_m),
    end_range: format.length(charge.end_range_m),
  };
  return {
    ...summaryOf(format, charge),
    end_date: format.time(charge.ended_at),
    charge_energy_used: decimal(Math.max(kilo(charge.energy_drawn_wh), kilo(charge.energy_added_wh))),
    battery_details: {
      start_battery_level: whole(charge.start_battery_level),
      end_battery_level: whole(charge.end_battery_level),
    },
    range_ideal: range,
    range_rated: range,
    outside_temp_avg: format.temperature(charge.outside_temp_avg_c),
    latitude: charge.latitude ?? 0,
    longitude: charge.longitude ?? 0,
  };
}

/** The current charge's readings leave out the ideal range and unknown names, and have 1 or 3 phases. */
function detailsOf(
  format: Format,
  { charger_type }: ChargingSession,
  readings: ChargingReading[],
  shape: 'finished' | 'current',
): object[] {
  const isCurrent = shape === 'current';
  const name = (text: string | null): string | undefined => text ?? (isCurrent ? undefined : '');
  return readings.map((reading, index) => {
    const isDc = charger_type ? charger_type === 'dc' : reading.fast_charger_present === true;
    const phases = phasesOf(reading.phases, isDc);
    const oneOrThree = phases > 1 ? 3 : 1;
    const fastType = isDc ? reading.fast_charger_type : null;
    const idealRange = format.length(reading.ideal_range_m ?? reading.rated_range_m);
    return {
      detail_id: index + 1,
      date: format.time(reading.timestamp),
      battery_level: whole(reading.battery_level),
      usable_battery_level: whole(reading.usable_battery_level ?? reading.battery_level),
      charge_energy_added: decimal(kilo(reading.energy_added_wh)),
      not_enough_power_to_heat: reading.not_enough_power_to_heat,
      charger_details: {
        charger_actual_current: whole(reading.current),
        charger_phases: isCurrent ? oneOrThree : phases,
        charger_pilot_current: whole(reading.max_current),
        charger_power: whole(kilo(reading.charger_power)),
        charger_voltage: whole(reading.voltage),
      },
      battery_info: {
        ideal_battery_range: isCurrent ? undefined : idealRange,
        rated_battery_range: format.length(reading.rated_range_m),
        battery_heater: reading.battery_heater_on ?? false,
        battery_heater_on: reading.battery_heater_on ?? false,
        battery_heater_no_power: reading.not_enough_power_to_heat,
      },
      conn_charge_cable: name(reading.cable_type),
      fast_charger_info: {
        fast_charger_present: isDc,
        fast_charger_brand: name(fastType === 'Supercharger' ? 'Tesla' : null),
        fast_charger_type: name(fastType),
      },
      outside_temp: format.temperature(reading.outside_temp_c),
    };
  });
}

export async function listCharges(visit: CarVisit): Promise<object> {
  const charges = await visit.calls.rows('charging.list', recordFilterOf(visit), pageOf(visit));
  return withCar(visit, { charges: listOrNull(charges.map((charge) => chargeOf(visit.format, charge))) });
}

export async function getCharge(visit: CarVisit): Promise<object> {
  const { calls, format, params } = visit;
  const session_id = idIn(params.id);
  const charge = finished(visit, session_id ? await calls.find('charging.get', { session_id }) : null);
  const readings = await calls.call('charging.telemetry', { session_id });
  const charge_details = listOrNull(detailsOf(format, charge, readings, 'finished'));
  return withCar(visit, { charge: { ...chargeOf(format, charge), charge_details } });
}

export async function currentCharge(visit: CarVisit, now: Micros): Promise<object> {
  const { calls, format, vehicle } = visit;
  const [charge] = await calls.call('charging.list', { vehicle_id: vehicle.id, limit: 1 });
  if (!charge) throw badRequest('No current charge found.');
  const isRecent = (time: string): boolean => now - toMicros(time) <= CURRENT_FOR;
  const mayBeCurrent = charge.ended_at === null || isRecent(charge.ended_at);
  const readings = mayBeCurrent ? await calls.call('charging.telemetry', { session_id: charge.id }) : [];
  const last = readings.at(-1);
  if (!last || !isRecent(last.timestamp)) throw badRequest('No active charging in progress.');
  const [startRange, range] = [charge.start_range_m, last.rated_range_m ?? charge.end_range_m];
  return withCar(visit, {
    charge: {
      ...summaryOf(format, charge),
      is_charging: charge.ended_at === null,
      battery_details: {
        start_battery_level: whole(charge.start_battery_level),
        current_battery_level: whole(last.battery_level),
      },
      rated_range: {
        start_range: format.length(startRange),
        current_range: format.length(range),
        added_range: format.length(startRange === null || range === null ? null : range - startRange),
      },
      outside_temp_avg: format.temperature(last.outside_temp_c),
      charge_details: detailsOf(format, charge, readings, 'current').reverse(),
    },
  });
}
