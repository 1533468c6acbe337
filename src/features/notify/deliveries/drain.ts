import { FIRST_RETRY, requestedWait, retryDelay } from '../../../domain/backoff.js';
import { formatTimestamp, MINUTE, type Micros, SECOND } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import { DeliveryFailure, type Outgoing } from '../channels/message.js';
import { heldUntil } from '../channels/quiet-hours.js';
import type { ChannelRow } from '../channels/schema.js';
import { minIntervalOf, send } from '../channels/send.js';

/** Renewed while the lane works, so this is how long a crashed replica blocks a channel. */
const CLAIM: Micros = 10 * SECOND;

/** Deliveries that may be sent at the time `$1`. */
export const READY = `status = 'pending' and due_at <= $1 and not exists (
  select from delivery_lanes lane where lane.channel_id = deliveries.channel_id and ready_at > $1)`;

type Claimed = Outgoing & { id: number; attempts: number };
type Failure = Pick<DeliveryFailure, 'message' | 'permanent' | 'retryAfterS'>;

/** Sends what is due on one channel, one message at a time. False when another replica is at it. */
export function drainLane(services: Services, channelId: number, stopping: AbortSignal): Promise<boolean> {
  return services.leases.whileHolding(`channel:${channelId}`, CLAIM, async (lost) => {
    while (!stopping.aborted && !lost.aborted) {
      const [row] = await services.db.query<ChannelRow>('select * from channels where id = $1', [channelId]);
      if (!row?.enabled) return cancelPending(services, channelId);
      await holdIfQuiet(services, row);
      const delivery = await claim(services, channelId);
      if (!delivery) return;
      const failure = await attempt(services, row, delivery);
      const pause = Math.max(minIntervalOf(row), pauseAfter(failure));
      await record(services, channelId, delivery, failure, pause);
      if (pause > 0) return;
    }
  });
}

/** A service in trouble gets a rest from the whole queue, not only from the message that met it. */
function pauseAfter(failure: Failure | null): Micros {
  return !failure || failure.permanent ? 0 : Math.max(FIRST_RETRY, requestedWait(failure.retryAfterS));
}

async function cancelPending({ db }: Services, channelId: number): Promise<void> {
  await db.query(
    `update deliveries set status = 'cancelled', error = 'The channel was switched off.'
     where channel_id = $1 and status = 'pending'`,
    [channelId],
  );
}

async function holdIfQuiet(services: Services, row: ChannelRow): Promise<void> {
  const now = services.clock.now();
  const until = await heldUntil(services.db, row.owner_id, now);
  if (until === null) return;
  // Asking again in a minute lets a change of the quiet hours release what they hold.
  await services.db.query(
    `update deliveries set due_at = $2
     where channel_id = $1 and status = 'pending' and severity <> 'critical' and due_at < $2`,
    [row.id, formatTimestamp(Math.min(until, now + MINUTE))],
  );
}

/** Moves the message's due time on, so that it comes back by itself if no outcome is recorded. */
async function claim({ db, clock }: Services, channelId: number): Promise<Claimed | undefined> {
  const now = clock.now();
  const [claimed] = await db.query<Claimed>(
    `update deliveries set attempts = attempts + 1, due_at = $3 where id = (
       select id from deliveries where ${READY} and channel_id = $2
       order by severity = 'critical' desc, attempts, id limit 1 for update skip locked)
     returning id, attempts, uid as "deliveryId", title, message as text, severity, event, data`,
    [formatTimestamp(now), channelId, formatTimestamp(now + CLAIM)],
  );
  return claimed;
}

async function attempt(
  services: Services,
  row: ChannelRow,
  { id, attempts, ...message }: Claimed,
): Promise<Failure | null> {
  try {
    await send(services, row, message);
    return null;
  } catch (error) {
    if (error instanceof DeliveryFailure) return error;
    services.log.error({ err: error, delivery: id, attempts }, 'A message could not be sent');
    return { message: 'An internal error; the server log has the cause.', permanent: false };
  }
}

async function record(
  { db, clock }: Services,
  channelId: number,
  { id, attempts }: Claimed,
  failure: Failure | null,
  pause: Micros,
): Promise<void> {
  const now = clock.now();
  const delay = failure && !failure.permanent ? retryDelay(attempts) : null;
  const unsent = delay === null ? 'failed' : 'pending';
  await db.query(
    `with lane as (
       insert into delivery_lanes select id, $2 from channels where id = $1 and $9
       on conflict (channel_id) do update set ready_at = excluded.ready_at)
     update deliveries set status = $5, error = $6, due_at = $7, sent_at = $8 where id = $3 and attempts = $4`,
    [
      channelId,
      formatTimestamp(now + pause),
      id,
      attempts,
      failure ? unsent : 'sent',
      failure?.message,
      formatTimestamp(now + Math.max(delay ?? 0, pause)),
      failure ? null : formatTimestamp(now),
      pause > 0,
    ],
  );
}
