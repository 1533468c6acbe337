import { z } from 'zod';
import { TimeZone } from '../../../platform/procedure/index.js';

// Newer runtimes take bare offsets, whose sign PostgreSQL reads the other way round.
/** The keys that Voltrail itself reads. A feature adds its own here and to `DEFAULTS`. */
const KnownSettings = z.object({
  timezone: TimeZone,
  currency: z.string().regex(/^[A-Z]{3}$/, 'Expected an ISO 4217 code, such as EUR'),
  units: z.enum(['metric', 'imperial']).meta({
    id: 'UnitSystem',
    description: "The units in which pages and messages show values. The API's are always SI",
  }),
  electricity_price: z.number().min(0).max(1_000_000).nullable().describe('Per kWh, in `currency`'),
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
