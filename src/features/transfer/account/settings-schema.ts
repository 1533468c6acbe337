import { z } from 'zod';
import { isVin } from '../../../domain/signals/index.js';
import { PricingInput } from '../../../domain/tariffs/schema.js';
import { SettingsChange } from '../../accounts/index.js';
import { ChannelInput, PreferencesInput, QuietHoursInput, ScheduleInput } from '../../notify/index.js';
import { GeofenceInput } from '../../places/index.js';
import { PriceFeedInput } from '../../prices/index.js';
import { AutomationInput, RuleInput } from '../../rules/index.js';

export const SETTINGS_FORMAT = 'voltrail-settings';

/** In the order of their references: an entry refers only to earlier sections. */
export const SECTIONS = [
  'price_feeds',
  'geofences',
  'channels',
  'alert_rules',
  'automations',
  'schedules',
] as const;
export type Section = (typeof SECTIONS)[number];

/** One member for each section. */
export function bySection<Value>(make: () => Value): Record<Section, Value> {
  return Object.fromEntries(SECTIONS.map((section) => [section, make()])) as Record<Section, Value>;
}

export const Vin = z.string().refine(isVin, 'Expected a VIN of 17 capital letters and digits');
const Name = z.string().min(1).max(200);
const channels = z.array(Name).max(50).nullish();

// Each is the feature's own input with names in place of ids. Strict, so that no misspelt key is lost.
const FeedEntry = PriceFeedInput.omit({ token: true }).strict();

const GeofenceEntry = GeofenceInput.omit({ price_feed_id: true })
  .extend({
    shown_as: GeofenceInput.shape.name.optional(),
    price_feed: Name.nullish(),
    former_prices: z
      .array(PricingInput.extend({ price_feed: Name.nullish() }).strict())
      .max(100)
      .optional(),
  })
  .strict();

const ChannelEntry = ChannelInput.extend({
  config: ChannelInput.shape.config.nullable(),
  secrets_removed: z.array(z.string().max(50)).max(10).default([]),
  preferences: PreferencesInput.default({}),
}).strict();

const RuleEntry = RuleInput.omit({ geofence_id: true, channel_ids: true })
  .extend({
    vin: Vin.nullish(),
    group: Name.nullish(),
    geofence: Name.nullish(),
    channels: z.array(Name).max(100).nullish(),
  })
  .strict()
  .refine(({ vin, group }) => !vin !== !group, 'Give either vin or group');

const Condition = AutomationInput.shape.conditions
  .unwrap()
  .element.omit({ geofence_id: true })
  .extend({ geofence: Name.optional() });

const AutomationEntry = AutomationInput.omit({ vehicle_id: true, rule_id: true, channel_ids: true })
  .extend({ vin: Vin, rule: Name.nullish(), conditions: z.array(Condition).max(10).default([]), channels })
  .strict();

const ScheduleEntry = ScheduleInput.omit({ channel_ids: true, vehicle_ids: true })
  .extend({ channels: z.array(Name).max(1000).nullish(), vins: z.array(Vin).max(1000).nullish() })
  .strict();

const section = <Entry extends z.ZodType<{ name: string }>>(entry: Entry): z.ZodDefault<z.ZodArray<Entry>> =>
  z
    .array(entry)
    .max(5000)
    .refine((all) => new Set(all.map(({ name }) => name)).size === all.length, 'Two entries have one name')
    .default([]);

export const SettingsDocument = z.strictObject({
  format: z.literal(SETTINGS_FORMAT),
  version: z.literal(1),
  exported_at: z.string().optional(),
  settings: SettingsChange.default({}),
  quiet_hours: QuietHoursInput.refine(
    ({ start, end }) => start !== end,
    'The end must differ from the start',
  ).nullish(),
  price_feeds: section(FeedEntry),
  geofences: section(GeofenceEntry),
  channels: section(ChannelEntry),
  alert_rules: section(RuleEntry),
  automations: section(AutomationEntry),
  schedules: section(ScheduleEntry),
  left_out: z.array(z.string()).optional(),
});
export type SettingsDocument = z.infer<typeof SettingsDocument>;
export type Entry<Of extends Section> = SettingsDocument[Of][number];

const Fields = z.record(z.string(), z.unknown());

/** The outline alone, as the transports see it: the version decides how the entries are read. */
export const SettingsExport = z
  .object({
    format: z.string(),
    version: z.int32(),
    exported_at: z.string(),
    settings: Fields,
    quiet_hours: Fields.nullable(),
    ...bySection(() => z.array(Fields)),
    left_out: z.array(z.string()).describe('Entries whose car, place or rule is gone'),
  })
  .meta({
    id: 'SettingsExport',
    description: 'Your settings, places, rules and channels as a portable document, without secrets',
  });
export type SettingsExport = z.infer<typeof SettingsExport>;

const Counts = z.object({ added: z.int32(), kept: z.int32().describe('Already there by name') }).meta({
  id: 'SettingsImportCounts',
  description: 'How many items of one kind were added, and how many were there already',
});

export const SettingsImport = z
  .object({
    dry_run: z.boolean(),
    ...bySection(() => Counts),
    notices: z.array(z.string()).describe('What arrives switched off, and what it needs'),
  })
  .meta({ id: 'SettingsImport', description: 'What an import of settings added, or would add' });
export type SettingsImport = z.infer<typeof SettingsImport>;
