import { isObject } from '../../../../domain/signals/index.js';
import type { Config } from '../../../../platform/config/index.js';
import { memberOf } from '../../../../tesla/index.js';
import { DEFAULT_FIELDS } from '../../streaming/fields.js';
import { askRelay, failureOf, type RelayAccess } from '../own-api.js';

/** Adds the fields that the car does not stream yet. The others stay as they are: other apps share them. */
export async function addMissingFields(config: Config, access: RelayAccess, vin: string): Promise<void> {
  const path = `/api/config/${vin}`;
  const held = await askRelay(config, access, { method: 'GET', path });
  if (held.status !== 200 && held.status !== 404) throw failureOf(access, held);
  const streamed = memberOf(held.body, 'fields');
  const missing = Object.entries(DEFAULT_FIELDS)
    .filter(([field]) => !(isObject(streamed) && field in streamed))
    .map(([field, { interval_seconds }]) => [field, { interval_seconds }]);
  if (missing.length === 0) return;

  const body = { fields: Object.fromEntries(missing) };
  const reply = await askRelay(config, access, { method: 'PATCH', path, body });
  if (reply.status >= 300 || memberOf(reply.body, 'error')) throw failureOf(access, reply);
}
