import type { Action, Call, Caller, Role } from '../../../platform/procedure/index.js';
import {
  adminRequired,
  keyNotAllowed,
  keyScopeMissing,
  keyVehicleLimit,
  notWhileImpersonating,
  readOnlyRole,
} from './errors.js';

/** The most that a role may do, itself or through a key. */
export const ACTIONS_OF_ROLE: Record<Role, Action[]> = {
  admin: ['read', 'write', 'command', 'ingest'],
  member: ['read', 'write', 'command'],
  viewer: ['read'],
};

export function fieldsOf({ input }: Call): Record<string, unknown> {
  return typeof input === 'object' && input !== null ? (input as Record<string, unknown>) : {};
}

/** True when the call acts on vehicles that it names, and on nothing that may span others. */
function staysWithVehicles(call: Call): boolean {
  const named = call.meta.access.resources.filter(
    ({ param }) => [fieldsOf(call)[param] ?? []].flat().length > 0,
  );
  return named.length > 0 && named.every(({ owner }) => owner === 'self' || owner === 'vehicle');
}

function checkKey(call: Call, { key }: Caller): void {
  if (!key) return;
  const { who, action } = call.meta.access;
  if (call.meta.credential) throw keyNotAllowed();
  if (!key.scopes.includes(action)) throw keyScopeMissing(`The API key lacks the ${action} scope.`);
  // Ingest checks each signal's VIN by itself.
  if (!key.vehicleIds || action === 'ingest') return;
  if (who === 'admin' || (action !== 'read' && !staysWithVehicles(call))) throw keyVehicleLimit();
}

/** The rules that follow from the kind of caller alone, whichever rows the call names. */
export function checkStanding(call: Call, caller: Caller): void {
  const { who, action } = call.meta.access;
  if (caller.impersonator && (call.meta.credential || action === 'command')) throw notWhileImpersonating();
  if (who === 'admin' && caller.role !== 'admin') throw adminRequired();
  if (who === 'user' && action !== 'read' && caller.role === 'viewer') throw readOnlyRole();
  checkKey(call, caller);
}

export function isDestructive(call: Call): boolean {
  const { destructive } = call.meta;
  return typeof destructive === 'function' ? destructive(fieldsOf(call)) : destructive === true;
}
