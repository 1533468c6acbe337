import type { AppError } from '../../../domain/errors.js';
import type { RowOf } from '../../../platform/database/index.js';
import { type Call, type Caller, Id } from '../../../platform/procedure/index.js';
import { fieldsOf } from '../access/policy.js';
import type { AuditEntryEntity } from '../entities.js';

/** For each input field that names rows, what they are called, in its order. Null where a row has no name. */
export type Names = Record<string, (string | null)[]>;

export interface CallOutcome {
  call: Call;
  caller: Caller | null;
  address: string;
  error: AppError | null;
  names?: Names | null;
}

export type NewEntry = Omit<RowOf<typeof AuditEntryEntity>, 'id' | 'timestamp' | 'count' | 'repeated_at'>;

const REFUSAL_STATUSES = new Set([401, 403, 429]);
const LONGEST_VALUE = 500;
const MOST_IDS = 5000;
const MOST_IDS_OF_A_FAILURE = 20;

export function entryOf({ call, caller, address, error, names = null }: CallOutcome): NewEntry {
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
    names,
    ...keptInput(call, error ? MOST_IDS_OF_A_FAILURE : MOST_IDS),
  };
}

/** Keeps who called and the outcome, and nothing that a flood can vary. */
export function restOfFlood(entry: NewEntry, address: string | null): NewEntry {
  return {
    ...entry,
    action: '*',
    address,
    api_key_id: null,
    error_code: null,
    details: {},
    names: null,
    vehicle_ids: [],
  };
}

function outcomeOf(error: AppError | null): NewEntry['outcome'] {
  if (!error) return 'succeeded';
  return REFUSAL_STATUSES.has(error.status) || error.code === 'AUTH_MODE_OPEN' ? 'refused' : 'failed';
}

/** Only what the procedure declares, and little of it: the input is not validated and may hold secrets. */
function keptInput(call: Call, mostIds: number): Pick<NewEntry, 'details' | 'vehicle_ids'> {
  const fields = fieldsOf(call);
  const details: Record<string, unknown> = {};
  const vehicleIds = new Set<number>();
  for (const name of call.meta.audited ?? []) {
    const text = JSON.stringify(fields[name]);
    if (text !== undefined) details[name] = text.length > LONGEST_VALUE ? '(too long)' : fields[name];
  }
  for (const { param, owner } of call.meta.access.resources) {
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
