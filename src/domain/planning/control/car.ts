import {
  asCoordinates,
  asNumber,
  asText,
  firstNumber,
  heldIn,
  LEVEL_FIELDS,
} from '../../signals/readings.js';
import type { FieldName, SignalValue } from '../../signals/types.js';
import type { Micros } from '../../time.js';
import type { Car, CarState, Reading } from './types.js';

const STATES: Record<string, CarState> = {
  NoPower: 'no_power',
  Stopped: 'stopped',
  Starting: 'charging',
  Charging: 'charging',
  Complete: 'complete',
};

/** More than any car takes from AC. */
const FAST_W = 25_000;

export function carFrom(live: ReadonlyMap<string, { value: SignalValue; ts: Micros }>): Car {
  const number = (field: FieldName): number | null => asNumber(heldIn(live, field));
  const reading = (field: FieldName): Reading | null => {
    const value = number(field);
    return value ? { value: Math.round(value), at: live.get(field)?.ts ?? 0 } : null;
  };
  const state = STATES[asText(heldIn(live, 'DetailedChargeState')) ?? ''] ?? 'unplugged';
  const heard = [...live].filter(([field]) => field !== 'Connectivity').map(([, { ts }]) => ts);
  const fast = heldIn(live, 'FastChargerPresent') ?? (number('DCChargingPower') ?? 0) > FAST_W;
  return {
    state,
    since: live.get('DetailedChargeState')?.ts ?? 0,
    heardAt: Math.max(0, ...heard),
    position: asCoordinates(heldIn(live, 'Location')),
    odometerM: number('Odometer'),
    fastCharger: fast === true,
    level: firstNumber(LEVEL_FIELDS, (field) => heldIn(live, field)),
    limit: reading('ChargeLimitSoc'),
    amps: reading('ChargeCurrentRequest'),
    maxAmps: reading('ChargeCurrentRequestMax')?.value ?? null,
    chargingW: number('ACChargingPower'),
  };
}

export const isOnAc = ({ state, fastCharger }: Car): boolean => state !== 'unplugged' && !fastCharger;
