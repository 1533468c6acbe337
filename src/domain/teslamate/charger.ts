import type { FieldName } from '../signals/types.js';
import type { StatusInput } from './input.js';
import { anyOtherThan, isAsleep, number, type Reader, sentAt, text } from './readers.js';

export const pluggedIn: Reader<boolean> = anyOtherThan('Disconnected', 'DetailedChargeState');

function isIdle(car: StatusInput): boolean {
  const state = text('DetailedChargeState')(car);
  return isAsleep(car) || (state !== null && state !== 'Charging' && state !== 'Starting');
}

/** The last reading of a charge ends with it. A later one counts, since the climate too draws through the cable. */
export function flow(field: FieldName, unit = 1): Reader<number> {
  return (car) => {
    const isLeftOver = isIdle(car) && sentAt(car, field) < sentAt(car, 'DetailedChargeState');
    return isLeftOver || isAsleep(car) || pluggedIn(car) === false ? 0 : number(field, unit)(car);
  };
}

export function chargerPower(car: StatusInput): number | null {
  const [ac, dc] = [flow('ACChargingPower', 1000)(car), flow('DCChargingPower', 1000)(car)];
  if (ac && dc) return sentAt(car, 'DCChargingPower') > sentAt(car, 'ACChargingPower') ? dc : ac;
  return ac || (dc ?? ac);
}

export function hoursToFull(car: StatusInput): number | null {
  return isIdle(car) ? 0 : number('TimeToFullCharge', 3600, 2)(car);
}
