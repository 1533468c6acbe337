import { createHash } from 'node:crypto';
import { z } from 'zod';
import { DEFAULT_FIELDS } from './fields.js';
import type { Outcome, Plan, TelemetryConfig, TelemetryServer } from './schema.js';

// What Tesla should hold for a car, and how that compares with what it does hold.

const MISSING_KEY =
  'The car lacks the key, so streaming waits for pairing. Pair the car on the Set-up page, and it starts by itself.';
const MAX_CONFIGS = 'The car streams to as many applications as it can. Remove one.';
const DROPPED =
  'Tesla no longer holds the configuration, as after a passed billing limit or withdrawn consent.';

/** By the names that Tesla gives its reasons for skipping a car. */
export const SKIPS = new Map([
  ['missing_key', MISSING_KEY],
  ['unsupported_hardware', "The car's hardware cannot stream. It is polled."],
  ['unsupported_firmware', 'The car needs firmware 2024.26 or later to stream.'],
  ['max_configs', MAX_CONFIGS],
]);

export const waitsForPairing = ({ message }: Outcome): boolean => Boolean(message?.startsWith(MISSING_KEY));

const amount = z.coerce.number().nullish();
const Rule = z.object({ interval_seconds: amount, minimum_delta: amount, resend_interval_seconds: amount });

const HeldConfig = z.object({
  hostname: z.string().nullish(),
  port: amount,
  ca: z.string().nullish(),
  fields: z.record(z.string(), Rule).nullish(),
  alert_types: z.array(z.string()).nullish(),
});
type HeldConfig = z.infer<typeof HeldConfig>;

export const Held = z.object({
  synced: z.boolean(),
  config: HeldConfig.nullish(),
  key_paired: z.boolean().nullish(),
  limit_reached: z.boolean().nullish(),
});
export type Held = z.infer<typeof Held>;

export interface Verdict extends Outcome {
  /** Why sending it again would help: our settings are new, or Tesla holds something else or nothing. */
  resend: 'changed' | 'differs' | 'dropped' | null;
}

export function configFor(server: TelemetryServer, plan: Plan | null): TelemetryConfig {
  const fields = plan?.fields ?? DEFAULT_FIELDS;
  return { ...server, fields, alert_types: ['service', 'customer'], delivery_policy: 'latest' };
}

/** Each part in a form that order, case, line breaks and zeros do not change. Undefined for one left out. */
function partsOf({
  hostname,
  port,
  ca,
  fields,
  alert_types,
}: HeldConfig): Record<string, string | undefined> {
  const rules = Object.entries(fields ?? {}).map(([name, rule]) =>
    // Tesla may give a delta back in single precision.
    [
      name,
      rule.interval_seconds,
      Math.fround(rule.minimum_delta ?? 0),
      rule.resend_interval_seconds ?? 0,
    ].join(),
  );
  return {
    host: hostname?.toLowerCase(),
    port: port?.toString(),
    'certificate chain': ca?.replace(/\s/g, ''),
    fields: rules.sort().join(' '),
    'alert types': alert_types?.toSorted().join(),
  };
}

export function digestOf(config: TelemetryConfig): string {
  return createHash('sha256')
    .update(JSON.stringify(partsOf(config)))
    .digest('hex');
}

/** What Tesla's answer leaves out is not taken to differ. `sent`, the digest of what it last took, covers that. */
export function compare(held: Held, wanted: TelemetryConfig | null, sent: string | null): Verdict {
  if (!held.config?.fields) {
    if (held.key_paired === false) return { state: 'dropped', message: MISSING_KEY, resend: null };
    if (held.limit_reached) return { state: 'dropped', message: MAX_CONFIGS, resend: null };
    return {
      state: 'dropped',
      message: `${DROPPED} Check both. Voltrail sends it again.`,
      resend: 'dropped',
    };
  }
  const sound: Verdict = { state: held.synced ? 'active' : 'pending', message: null, resend: null };
  if (!wanted) return sound;
  const [theirs, ours] = [partsOf(held.config), partsOf(wanted)];
  const differing = Object.keys(ours).filter((part) => (theirs[part] ?? ours[part]) !== ours[part]);
  const changed = sent !== null && sent !== digestOf(wanted);
  if (differing.length === 0 && !changed) return sound;
  const parts = differing.length > 0 ? ` (${differing.join(', ')})` : '';
  return {
    state: 'pending',
    message: `The configuration at Tesla is out of date${parts}. Voltrail sends it again.`,
    resend: changed ? 'changed' : 'differs',
  };
}
