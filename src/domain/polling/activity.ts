import { polledValue } from '../signals/polled.js';
import { isInGear } from '../signals/readings.js';
import { readBoolean, readNumber } from '../signals/scalars.js';

/** `attended` may drive off at any moment. `kept_awake` cannot sleep, whether or not it is polled. */
export type Activity = 'driving' | 'fast_charging' | 'charging' | 'attended' | 'kept_awake' | 'idle';

export const isCharging = (state: unknown): boolean => state === 'Charging' || state === 'Starting';

export function isInSession(activity: Activity): boolean {
  return activity === 'driving' || activity === 'charging' || activity === 'fast_charging';
}

/** What a `vehicle_data` response shows the car doing. */
export function activityOf(response: unknown): Activity {
  const read = (path: string): unknown => polledValue(response, path);
  const isOn = (path: string): boolean => readBoolean(read(path)) === true;
  const isOneOf = (path: string, ...values: string[]): boolean => values.includes(String(read(path)));

  if (isInGear(read('drive_state.shift_state')) || (readNumber(read('drive_state.speed')) ?? 0) > 0) {
    return 'driving';
  }
  if (isCharging(read('charge_state.charging_state'))) {
    return isOn('charge_state.fast_charger_present') ? 'fast_charging' : 'charging';
  }
  if (isOneOf('climate_state.climate_keeper_mode', 'on', 'dog', 'camp')) return 'kept_awake';
  if (isOn('vehicle_state.is_user_present') || isOn('climate_state.is_preconditioning')) return 'attended';
  const isUpdating = isOneOf('vehicle_state.software_update.status', 'downloading', 'installing');
  return isUpdating || isOn('vehicle_state.sentry_mode') ? 'kept_awake' : 'idle';
}
