import type { FieldName } from '../signals/types.js';
import type { StatusInput } from './input.js';
import { anyOtherThan, flag, isAsleep, number, type Reader, sentAt, text } from './readers.js';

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

const acPower = flow('ACChargingPower', 1000);
const dcPower = flow('DCChargingPower', 1000);

/** A slow charge also reports what reaches the battery as DC, which is less than it draws. */
export function isFastCharging(car: StatusInput): boolean {
  const [ac, dc] = [acPower(car) ?? 0, dcPower(car) ?? 0];
  const isAcOver = ac === 0 || sentAt(car, 'DCChargingPower') > sentAt(car, 'ACChargingPower');
  return flag('FastChargerPresent')(car) === true || (dc > ac && isAcOver);
}

export function chargerPower(car: StatusInput): number | null {
  const [ac, dc] = [acPower(car), dcPower(car)];
  return (isFastCharging(car) && dc) || ac || (dc ?? ac);
}

export function hoursToFull(car: StatusInput): number | null {
  return isIdle(car) ? 0 : number('TimeToFullCharge', 3600, 2)(car);
}
