import { LockMode } from '@mikro-orm/postgresql';
import { FIRST_RETRY, requestedWait, retryDelay } from '../../../domain/backoff.js';
import { formatTimestamp, MINUTE, type Micros, SECOND, toMicros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { DeliveryFailure } from '../channels/message.js';
import { heldUntil } from '../channels/quiet-hours.js';
import { type SendNeeds, send } from '../channels/send.js';
import { SENDERS } from '../channels/senders/index.js';
import {
  ChannelEntity,
  ChannelPauseEntity,
  type ChannelRow,
  DeliveryEntity,
  type DeliveryRow,
} from '../entities.js';
import type { Needs } from '../needs.js';

type DeliveryNeeds = SendNeeds & Needs<'log' | 'settings'>;

/** After this long, a message whose outcome was never recorded is due again. */
const CLAIM: Micros = 10 * SECOND;

/** Sends what is due on one channel, one message at a time, and gives the time at which more may be. */
export async function deliver(
  needs: DeliveryNeeds,
  channel_id: number,
  signal: AbortSignal,
): Promise<Micros | null> {
  const { db, clock } = needs;
  const pending = { channel_id, status: 'pending' } as const;
  while (!signal.aborted) {
    const channel = await db.em().findOne(ChannelEntity, channel_id);
    if (!channel?.enabled) {
      await cancelPending(db, 'The channel was switched off.', { channel_id });
      return null;
    }
    const pause = await db.em().findOne(ChannelPauseEntity, { channel_id });
    const now = clock.now();
    if (pause && toMicros(pause.ready_at) > now) return toMicros(pause.ready_at);
    await holdIfQuiet(needs, channel, now);
    const due = { ...pending, due_at: { $lte: formatTimestamp(now) } };
    const orderBy = { severity: 'asc', attempts: 'asc', id: 'asc' } as const;
    const next = await db.em().findOne(DeliveryEntity, due, { orderBy });
    if (!next) break;
    const claim = { attempts: next.attempts + 1, due_at: formatTimestamp(now + CLAIM) };
    const won = await db.em().nativeUpdate(DeliveryEntity, { ...due, id: next.id }, claim);
    if (won > 0) await attempt(needs, channel, { ...next, ...claim });
  }
  const first = await db.em().findOne(DeliveryEntity, pending, { orderBy: { due_at: 'asc' } });
  return first && toMicros(first.due_at);
}

export async function cancelPending(tx: Sql, error: string, only?: { channel_id: number }): Promise<void> {
  await tx.em().nativeUpdate(DeliveryEntity, { ...only, status: 'pending' }, { status: 'cancelled', error });
}

async function holdIfQuiet(needs: DeliveryNeeds, { id, owner_id }: ChannelRow, now: Micros): Promise<void> {
  const until = await heldUntil(needs, owner_id, now);
  if (until === null) return;
  // Asking again in a minute lets a change of the quiet hours release what they hold.
  const due_at = formatTimestamp(Math.min(until, now + MINUTE));
  const held = { channel_id: id, status: 'pending', severity: { $ne: 'critical' } } as const;
  await needs.db.em().nativeUpdate(DeliveryEntity, { ...held, due_at: { $lt: due_at } }, { due_at });
}

async function attempt(needs: DeliveryNeeds, channel: ChannelRow, delivery: DeliveryRow): Promise<void> {
  const { id, attempts, uid: deliveryId, message: text } = delivery;
  const failure = await send(needs, channel, { ...delivery, deliveryId, text }).catch((error: unknown) => {
    if (error instanceof DeliveryFailure) return error;
    needs.log.error({ err: error, delivery: id, attempts }, 'A message could not be sent');
    return new DeliveryFailure('An internal error; the server log has the cause.', false);
  });
  const now = needs.clock.now();
  const transient = failure && !failure.permanent;
  const delay = transient ? retryDelay(attempts) : null;
  // A service in trouble gets a rest from the whole channel, not only from the message that met it.
  const rest = transient ? Math.max(FIRST_RETRY, requestedWait(failure.retryAfterS)) : 0;
  const pause = Math.max(SENDERS[channel.type].minInterval, rest);
  const due_at = formatTimestamp(now + Math.max(delay ?? 0, pause));
  const outcome: Partial<DeliveryRow> = failure
    ? { status: delay === null ? 'failed' : 'pending', error: failure.message }
    : { status: 'sent', error: null, sent_at: formatTimestamp(now) };
  await needs.db.transaction(async (tx) => {
    const em = tx.em();
    // The channel is locked before its delivery, as by a deletion, so that the two cannot deadlock.
    if (pause > 0 && (await em.findOne(ChannelEntity, channel.id, { lockMode: LockMode.PESSIMISTIC_READ })))
      await em.upsert(ChannelPauseEntity, { channel_id: channel.id, ready_at: formatTimestamp(now + pause) });
    await em.nativeUpdate(DeliveryEntity, { id, attempts }, { ...outcome, due_at });
  });
}
