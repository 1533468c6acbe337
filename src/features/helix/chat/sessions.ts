import { formatTimestamp } from '../../../domain/time.js';
import type { CallContext, Caller } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { type ChatMessage, type ChatSession, chatSession, type Proposal } from './schemas.js';

export type Redacted = NonNullable<Parameters<Services['ai']['converse']>[1]['known']>[number];

interface Page {
  limit: number;
  offset: number;
}

/** For `chat_sessions s`, with `scopeOf` as the first two parameters. */
export const IN_SCOPE = 's.owner_id = $1 and s.key_id is not distinct from $2::int';

/** A key that is limited to some vehicles has sessions of its own: its user's may speak of other cars. */
export function scopeOf({ userId, key }: Caller): [number, number | null] {
  return [userId, key?.vehicleIds ? key.id : null];
}

export function openRedacted({ secrets }: Services, sealed: string | null): Redacted[] {
  return sealed === null ? [] : (JSON.parse(secrets.open(sealed)) as Redacted[]);
}

/** Throws the 404 for a session outside the caller's scope. */
export async function loadSession(
  { services, caller }: CallContext,
  id: number,
): Promise<{ redacted: string | null }> {
  const [row] = await services.db.query<{ redacted: string | null }>(
    `select redacted from chat_sessions s where ${IN_SCOPE} and id = $3`,
    [...scopeOf(caller), id],
  );
  return row ?? chatSession.missing();
}

export function listSessions(
  { services, caller }: CallContext,
  { limit, offset }: Page,
): Promise<ChatSession[]> {
  return services.db.query<ChatSession>(
    `select id, created_at, updated_at,
       coalesce((select left(content, 80) from chat_messages where session_id = s.id order by id limit 1), '') as title,
       (select count(*)::int from chat_messages where session_id = s.id) as message_count
     from chat_sessions s where ${IN_SCOPE} order by updated_at desc, id desc limit $3 offset $4`,
    [...scopeOf(caller), limit, offset],
  );
}

/** For `chat_proposals p`. `now` is the placeholder of the present time. */
export function proposalColumns(now: string): string {
  return `p.id, p.tool, p.description, p.shown_args as args, p.destructive, p.error, p.expires_at,
    case when p.status = 'pending' and p.expires_at <= ${now} then 'expired' else p.status end as status`;
}

/** The latest messages, oldest first. */
export async function listMessages(
  { services, caller }: CallContext,
  sessionId: number | undefined,
  { limit, offset }: Page,
): Promise<ChatMessage[]> {
  const messages = await services.db.query<Omit<ChatMessage, 'proposals'>>(
    `select m.id, m.session_id, m.role, m.content, m.calls, m.created_at as timestamp
     from chat_messages m join chat_sessions s on s.id = m.session_id
     where ${IN_SCOPE} and ($3::int is null or s.id = $3) order by m.id desc limit $4 offset $5`,
    [...scopeOf(caller), sessionId ?? null, limit, offset],
  );
  const proposals = await services.db.query<Proposal & { message_id: number }>(
    `select p.message_id, ${proposalColumns('$2')} from chat_proposals p where message_id = any($1) order by id`,
    [messages.map(({ id }) => id), formatTimestamp(services.clock.now())],
  );
  return messages.reverse().map((message) => ({
    ...message,
    proposals: proposals.filter(({ message_id }) => message_id === message.id),
  }));
}
