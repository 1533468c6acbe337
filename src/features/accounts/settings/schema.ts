import { z } from 'zod';
import { UNIT_CHOICES, type UnitSetting } from '../../../domain/units.js';
import { JsonValue, TimeZone } from '../../../platform/procedure/index.js';

// These keys were free for any value before Voltrail read them, so none is refused.
function unitSetting(setting: UnitSetting, what: string): z.ZodOptional<typeof JsonValue> {
  const names = Object.keys(UNIT_CHOICES[setting]).map((name) => `\`${name}\``);
  return JsonValue.optional().describe(
    `The unit of ${what}: one of ${names.join(', ')}. With any other value, or none, \`units\` decides`,
  );
}

// Newer runtimes take bare offsets, whose sign PostgreSQL reads the other way round.
/** The keys that Voltrail itself reads. A feature adds its own here and to `DEFAULTS`. */
const KnownSettings = z.object({
  timezone: TimeZone,
  currency: z.string().regex(/^[A-Z]{3}$/, 'Expected an ISO 4217 code, such as EUR'),
  units: z.enum(['metric', 'imperial']).meta({
    id: 'UnitSystem',
    description: "The units in which pages and messages show values. The API's are always SI",
  }),
  distance_unit: unitSetting('distance_unit', 'distance, speed and elevation'),
  temperature_unit: unitSetting('temperature_unit', 'temperature'),
  pressure_unit: unitSetting('pressure_unit', 'tyre pressure'),
  consumption_unit: unitSetting('consumption_unit', 'consumption'),
  electricity_price: z.number().min(0).max(1_000_000).nullable().describe('Per kWh, in `currency`'),
  // Once a free key too.
  charge_window_fee: JsonValue.optional().describe(
    'What each further window of a planned charge costs, in the currency of its prices. Anything but a number from 0 up counts as 0.02',
  ),
  monthly_budget_usd: z.number().min(0).max(1_000_000).describe('For the whole install; admins change it'),
});

export const DEFAULTS: Omit<z.infer<typeof KnownSettings>, 'monthly_budget_usd'> = {
  timezone: 'UTC',
  currency: 'USD',
  units: 'metric',
  electricity_price: null,
};

export const UserSettings = KnownSettings.extend({
  api_suspended: z.boolean().describe('Changed only by `POST /settings/suspend-api`'),
})
  .loose()
  .meta({ id: 'Settings', description: 'Your settings, with any further keys that you stored' });
export type UserSettings = z.infer<typeof UserSettings>;

/** Without the free-form keys, for GraphQL. */
export const TypedSettings = z.object(UserSettings.shape).meta({
  id: 'UserSettings',
  description: 'The settings that Voltrail itself reads',
});

export const SettingsChange = KnownSettings.partial().loose();
export type SettingsChange = z.infer<typeof SettingsChange>;
