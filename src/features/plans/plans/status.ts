import { nextRun } from '../../../domain/cron.js';
import { geofenceAt } from '../../../domain/geofence.js';
import { asCoordinates, firstNumber, heldIn, LEVEL_FIELDS } from '../../../domain/signals/readings.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { ChargePlanRow } from '../entities.js';
import type { Needs } from '../needs.js';
import type { ChargePlanStatus } from './schema.js';

export async function statusOf(needs: Needs, plan: ChargePlanRow): Promise<ChargePlanStatus> {
  const { timezone, currency } = await needs.settings.of(plan.owner_id);
  const live = await needs.live.of(plan.vehicle_id);
  const places = (await needs.geofences.ofOwner(plan.owner_id)).filter(({ id }) => id === plan.geofence_id);
  const position = asCoordinates(heldIn(live, 'Location'));
  const plugged = (heldIn(live, 'DetailedChargeState') ?? 'Disconnected') !== 'Disconnected';
  const here = position && geofenceAt(places, position);
  const [hour, minute] = plan.ready_by.split(':').map(Number);
  const now = needs.clock.now();
  return {
    phase: !plan.enabled ? 'off' : !here ? 'away' : plugged ? 'charging' : 'unplugged',
    level: firstNumber(LEVEL_FIELDS, (field) => heldIn(live, field)),
    target_level: plan.target_level,
    ready_by: formatTimestamp(nextRun(`${minute} ${hour} * * ${plan.weekdays ?? '*'}`, timezone, now) ?? now),
    next_at: null,
    windows: [],
    prices: [],
    currency,
    cost: null,
    cost_if_immediate: null,
    reachable: true,
    held_by_car: false,
    export_power_w: null,
    problem: null,
    summary: 'The car charges as soon as it is plugged in.',
  };
}
