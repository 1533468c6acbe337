import { badRequest, defineError } from '../../../domain/errors.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { listUsers } from '../access/access.sql.js';
import { accessChanged } from '../access/cache.js';
import { ShareEntity } from '../entities.js';
import type { UserNeeds } from '../users/roles.js';
import type { Grant, Recipient, Share } from './schema.js';

const shareNotFound = defineError('share_not_found', 404, 'No such share.');

type ShareRow = RowOf<typeof ShareEntity>;
type Target = { vehicle_id: number } | { group_id: number };

export async function listShares(db: Sql, target: Target): Promise<Share[]> {
  const shares = await db.em().find(ShareEntity, target, { populate: ['user'], orderBy: { id: 'asc' } });
  return shares.map((share) => ({
    ...share,
    subject: share.user.$.subject ?? '',
    has_signed_in: share.user.$.last_seen_at !== null,
  }));
}

/** Only whole names match, so that a member cannot list the users. */
export async function findRecipients({ db, config }: UserNeeds, name: string): Promise<Recipient[]> {
  return (await listUsers(db, config.ADMIN_USERS))
    .filter(({ subject }) => subject.toLowerCase() === name.toLowerCase())
    .map(({ subject, last_seen_at }) => ({ subject, has_signed_in: last_seen_at !== null }));
}

/** A user has one share of a target, so a second one only changes its level. */
export function putShare(
  db: Sql,
  target: Target,
  share: Pick<ShareRow, 'user_id' | 'level' | 'created_at'>,
): Promise<ShareRow> {
  return db.em().upsert(
    ShareEntity,
    { vehicle_id: null, group_id: null, ...target, ...share },
    {
      onConflictFields: ['group_id' in target ? 'group_id' : 'vehicle_id', 'user_id'],
      onConflictMergeFields: ['level'],
    },
  );
}

export async function grant(
  { db, bus, clock, directory }: UserNeeds,
  caller: Caller,
  { subject, level, ...target }: Grant & Target,
): Promise<Share> {
  if (subject === caller.subject) throw badRequest('subject: You cannot share with yourself.');
  const user = await directory.users.ensure(subject);
  const share = await putShare(db, target, {
    user_id: user.id,
    level,
    created_at: formatTimestamp(clock.now()),
  });
  bus.publish(accessChanged);
  return { ...share, subject, has_signed_in: user.last_seen_at !== null };
}

export async function withdraw(
  { db, bus }: UserNeeds,
  { share_id, ...target }: Target & { share_id: number },
): Promise<{ message: string }> {
  if ((await db.em().nativeDelete(ShareEntity, { id: share_id, ...target })) === 0) throw shareNotFound();
  bus.publish(accessChanged);
  return { message: 'The share was withdrawn.' };
}
