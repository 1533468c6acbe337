import { groupBy } from '../../../domain/group-by.js';
import type { Redacted } from '../../../domain/redaction.js';
import { type Micros, toMicros } from '../../../domain/time.js';
import { defined, type RowOf, type Sql } from '../../../platform/database/index.js';
import {
  type CallContext,
  type Caller,
  findPage,
  listOrder,
  type PageContext,
  type PageInput,
  type Period,
  within,
} from '../../../platform/procedure/index.js';
import { ChatMessageEntity, ChatProposalEntity, ChatSessionEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type ChatMessage, type ChatSession, chatSession, type Proposal } from './schemas.js';

const SESSIONS = listOrder('chat sessions', { updated_at: 'time desc', id: 'int desc' });
const MESSAGES = listOrder('chat messages', { id: 'int desc' });
const TITLE_CHARACTERS = 80;

type Session = RowOf<typeof ChatSessionEntity>;

/** A key that is limited to some vehicles has sessions of its own: its user's may speak of other cars. */
export function scopeOf({ userId, key }: Caller): Pick<Session, 'owner_id' | 'key_id'> {
  return { owner_id: userId, key_id: key?.vehicleIds ? key.id : null };
}

export function openRedacted({ secrets }: Needs<'secrets'>, { redacted }: Session): Redacted[] {
  return redacted === null ? [] : JSON.parse(secrets.open(redacted));
}

/** Throws the 404 for a session outside the caller's scope. */
export async function loadSession(db: Sql, caller: Caller, id: number): Promise<Session> {
  return (await db.em().findOne(ChatSessionEntity, { ...scopeOf(caller), id })) ?? chatSession.missing();
}

export async function listSessions(
  db: Sql,
  ctx: CallContext,
  input: PageInput & Period,
): Promise<ChatSession[]> {
  const em = db.em();
  const where = { ...scopeOf(ctx.caller), updated_at: within(input) };
  const sessions = await findPage(ctx, SESSIONS, input, { db, entity: ChatSessionEntity, where });
  const query = em.qb(ChatMessageEntity).select(['id', 'session_id']).orderBy({ id: 'asc' });
  const rows = await query.where({ session_id: sessions.map(({ id }) => id) }).execute();
  const messages = groupBy(rows, ({ session_id }) => session_id);
  const firsts = await em.find(ChatMessageEntity, {
    id: [...messages.values()].flatMap(([one]) => one?.id ?? []),
  });
  const questions = new Map(firsts.map(({ session_id, content }) => [session_id, content]));
  return sessions.map((session) => ({
    ...session,
    title: [...(questions.get(session.id) ?? '')].slice(0, TITLE_CHARACTERS).join(''),
    message_count: messages.get(session.id)?.length ?? 0,
  }));
}

/** Without its sealed arguments. */
export function toProposal(row: RowOf<typeof ChatProposalEntity>, now: Micros): Proposal {
  const { id, tool, description, shown_args: args, destructive, error, expires_at } = row;
  const status = row.status === 'pending' && toMicros(expires_at) <= now ? 'expired' : row.status;
  return { id, tool, description, args, destructive, error, expires_at, status };
}

/** The latest messages, oldest first. */
export async function listMessages(
  { db, clock }: Needs<'db' | 'clock'>,
  caller: Caller,
  { session_id, ...page }: PageInput & Period & { session_id?: number | undefined },
  ctx: PageContext = {},
): Promise<ChatMessage[]> {
  if (session_id) await loadSession(db, caller, session_id);
  const where = { session: scopeOf(caller), ...defined({ session_id }), created_at: within(page) };
  // The cursors stay in this order, so that the last of them leads to the next page.
  const messages = await findPage(ctx, MESSAGES, page, { db, entity: ChatMessageEntity, where });
  const message_id = messages.map(({ id }) => id);
  const proposals = await db.em().find(ChatProposalEntity, { message_id }, { orderBy: { id: 'asc' } });
  return messages.reverse().map((message) => ({
    ...message,
    timestamp: message.created_at,
    proposals: proposals
      .filter((row) => row.message_id === message.id)
      .map((row) => toProposal(row, clock.now())),
  }));
}
