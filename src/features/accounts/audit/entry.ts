import type { AppError } from '../../../domain/errors.js';
import { type Call, Id } from '../../../platform/procedure/index.js';
import type { Auditor } from '../access/parts.js';
import type { AuditEntry } from './schema.js';

export type CallOutcome = Parameters<Auditor['record']>[0];

export interface NewEntry extends Omit<AuditEntry, 'id' | 'timestamp' | 'count' | 'last_at'> {
  user_id: number | null;
  impersonator_id: number | null;
}

const REFUSAL_STATUSES = new Set([401, 403, 429]);
const LONGEST_VALUE = 500;
const MOST_IDS = 5000;
const MOST_IDS_OF_A_FAILURE = 20;

export function entryOf({ call, caller, address, error }: CallOutcome): NewEntry {
  return {
    action: call.path,
    user_id: caller?.userId ?? null,
    actor: caller?.subject ?? null,
    impersonator_id: caller?.impersonator?.id ?? null,
    impersonator: caller?.impersonator?.subject ?? null,
    api_key_id: caller?.key?.id ?? null,
    address: address || null,
    outcome: outcomeOf(error),
    error_code: error?.code ?? null,
    ...keptInput(call, error ? MOST_IDS_OF_A_FAILURE : MOST_IDS),
  };
}

function outcomeOf(error: AppError | null): AuditEntry['outcome'] {
  if (!error) return 'succeeded';
  return REFUSAL_STATUSES.has(error.status) || error.code === 'AUTH_MODE_OPEN' ? 'refused' : 'failed';
}

/** Only what the procedure declares, and little of it: the input is not validated and may hold secrets. */
function keptInput({ meta, input }: Call, mostIds: number): Pick<NewEntry, 'details' | 'vehicle_ids'> {
  const fields = (input ?? {}) as Record<string, unknown>;
  const details: Record<string, unknown> = {};
  const vehicleIds = new Set<number>();
  for (const name of meta.audited ?? []) {
    const text = JSON.stringify(fields[name]);
    if (text !== undefined) details[name] = text.length > LONGEST_VALUE ? '(too long)' : fields[name];
  }
  for (const { param, owner } of meta.access.resources) {
    const named = fields[param];
    const ids = [named]
      .flat()
      .slice(0, mostIds)
      .flatMap((id) => Id.safeParse(id).data ?? []);
    if (ids.length > 0) details[param] = Array.isArray(named) ? ids : ids[0];
    if (owner === 'self') for (const id of ids) vehicleIds.add(id);
  }
  return { details, vehicle_ids: [...vehicleIds] };
}
