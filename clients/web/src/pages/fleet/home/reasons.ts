import type { VehicleAttention } from '@voltrail/client';
import type { Format } from '../../../kit';

export type Reason = VehicleAttention['reasons'][number];

export const REASONS: Record<Reason, string> = {
  low_battery: 'Low battery',
  tire_pressure: 'Tyre pressure',
  no_power: 'No power',
  unlocked: 'Unlocked',
  silent: 'Silent',
  unavailable: 'In service or gone',
};

export function whyOf({ reasons, battery_level, last_seen_at }: VehicleAttention, format: Format): string {
  const words: Record<Reason, string> = {
    low_battery: `Battery at ${format.percent(battery_level)}, not charging`,
    tire_pressure: 'Tyre pressure warning',
    no_power: 'Plugged in without power',
    unlocked: 'Left unlocked',
    silent: last_seen_at ? `Last heard from ${format.ago(last_seen_at)}` : 'Never heard from',
    unavailable: 'In service, or no longer in the Tesla account',
  };
  return reasons.map((reason) => words[reason]).join(' · ');
}
