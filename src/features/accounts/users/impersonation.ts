import { badRequest } from '../../../domain/errors.js';
import { formatTimestamp, SECOND } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { accessChanged } from '../access/cache.js';
import { keyNotAllowed } from '../access/errors.js';
import { user } from '../access/resources.js';
import { UserEntity } from '../entities.js';
import type { UserNeeds } from './roles.js';
import type { Impersonation, ImpersonationRequest } from './schema.js';

export async function impersonationOf({ directory }: UserNeeds, caller: Caller): Promise<Impersonation> {
  const admin = caller.impersonator && (await directory.users.get(caller.impersonator.id));
  if (!admin) return { active: false, admin: null, subject: null, expires_at: null };
  return {
    active: true,
    admin: admin.subject,
    subject: caller.subject,
    expires_at: admin.impersonation_ends_at,
  };
}

export async function impersonate(
  { db, bus, clock }: UserNeeds,
  caller: Caller,
  { user_id, subject, duration_s }: ImpersonationRequest,
): Promise<Impersonation> {
  if ((user_id === undefined) === (subject === undefined))
    throw badRequest('Give either user_id or subject.');
  const where = subject ? { subject } : { id: user_id, subject: { $ne: null } };
  const target = (await db.em().findOne(UserEntity, where)) ?? user.missing();
  if (target.id === caller.userId) throw badRequest('You cannot impersonate yourself.');
  const expires_at = formatTimestamp(clock.now() + duration_s * SECOND);
  await db.update(
    UserEntity,
    { id: caller.userId },
    { impersonated_id: target.id, impersonation_ends_at: expires_at },
  );
  bus.publish(accessChanged);
  return { active: true, admin: caller.subject, subject: target.subject, expires_at };
}

export async function endImpersonation(
  { db, bus }: UserNeeds,
  { key, impersonator }: Caller,
): Promise<string> {
  if (key) throw keyNotAllowed();
  if (!impersonator) return 'You were not impersonating anyone.';
  await db.update(UserEntity, { id: impersonator.id }, { impersonated_id: null });
  bus.publish(accessChanged);
  return 'The impersonation has ended.';
}
