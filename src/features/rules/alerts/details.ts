import { z } from 'zod';
import type { RuleType } from '../../../domain/rules/index.js';
import { Id, JsonValue } from '../../../platform/procedure/index.js';

const measure = (unit: string): z.ZodType => z.number().nullish().describe(unit);
const text = (what: string): z.ZodType => z.string().nullish().describe(what);

const battery = { battery_level: measure('Percent') };
const limit = { threshold: measure("The rule's threshold at the time, in SI units") };
const place = { geofence_id: Id.nullish(), geofence_name: text('Its name at the time') };

const DETAILS: Record<RuleType, z.ZodRawShape> = {
  battery_low: { ...battery, ...limit },
  speed_limit: { speed_mps: measure('Metres a second'), ...limit },
  geofence_enter: place,
  geofence_exit: place,
  sentry_mode: { sentry_mode: text("Sentry Mode's new state") },
  drive_ended: {
    drive_id: Id.nullish(),
    distance_m: measure('Metres'),
    duration_s: measure('Seconds'),
    energy_used_wh: measure('Wh'),
    end_place: text('Where it ended'),
  },
  charge_complete: battery,
  charge_interrupted: { ...battery, charge_state: text('`Stopped` or `NoPower`') },
  not_plugged_in: { ...battery, ...place },
  left_unlocked: {},
  left_open: { open: z.array(z.string()).nullish().describe('The doors and windows that are open') },
  tire_pressure_low: { field: text("The tyre's signal"), pressure_pa: measure('Pa'), ...limit },
  cabin_hot: { inside_temp_c: measure('°C'), ...limit },
  update_available: { version: text('The version on offer') },
  vehicle_warning: { name: text("The car's name for the warning") },
  connection_broken: { broken: text('`link`, `stream` or `certificate`') },
  budget: { budget_share: measure('How much of the budget is spent'), ...limit },
  signal: { field: text('The signal'), value: JsonValue.optional().describe('Its value at the time') },
};

/** An alert's `data` with its `type`. */
export function alertDetails(): z.ZodType {
  const options = Object.entries(DETAILS).map(([type, shape]) =>
    z
      .object({ type: z.literal(type), ...shape })
      .meta({ id: `${type}_details`, description: `What raised a \`${type}\` alert` }),
  );
  return z
    .discriminatedUnion('type', options as [(typeof options)[number]])
    .meta({ id: 'AlertDetails', description: 'What raised an alert, with one member for each `AlertType`' });
}
