import zoneAt from '@photostructure/tz-lookup';
import { isTimeZone, offsetAt } from '../../calendar.js';
import { HOUR } from '../../time.js';
import type { Run } from './types.js';

/** The default, which says nothing of where its user lives. */
const UTC = /^(Etc\/)?UTC$/i;

/** The zone of the car's clock. The map is coarse at borders, so an owner's zone that is near it wins. */
export function carZoneOf({ spot, goal, startedAt }: Pick<Run, 'spot' | 'goal' | 'startedAt'>): string {
  const mapped = zoneAt(spot.latitude, spot.longitude);
  // The map may know a newer zone than Node does.
  if (!isTimeZone(mapped)) return goal.zone;
  const apart = Math.abs(offsetAt(startedAt, mapped) - offsetAt(startedAt, goal.zone));
  return apart <= HOUR && !UTC.test(goal.zone) ? goal.zone : mapped;
}
