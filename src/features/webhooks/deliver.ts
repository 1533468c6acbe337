import { MAX_ATTEMPTS, retryDelay } from '../../domain/backoff.js';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import type { Caller } from '../../platform/procedure/index.js';
import { ApiKeyEntity, INSTALL_USER_ID } from '../accounts/index.js';
import { cancelPending, collect, reset } from './collect.js';
import { type DeliveryRow, WebhookDeliveryEntity, WebhookEntity, type WebhookRow } from './entities.js';
import { wants } from './events.js';
import type { Needs } from './needs.js';
import { type Outcome, opened, post, SECRETS_LOST } from './post.js';

export const DELIVERY_JOB = 'webhook';

/** After this long, an event whose outcome was never recorded is due again. Longer than a request may take. */
const CLAIM: Micros = 15 * SECOND;
/** With this many events awaiting a retry, the cursor waits. */
const MOST_RETRYING = 50;
/** A run ends after so many steps, so that the queue can fold the jobs that were added meanwhile. */
const STEPS = 100;

export const READY = { failures: 0, paused_until: null, last_error: null } as const;

/** A receiver is never given up on, so the wait stays at its longest. */
const backoff = (failures: number): Micros => retryDelay(Math.min(failures, MAX_ATTEMPTS - 1)) ?? 0;

/** Sends one endpoint's events, one at a time, and gives the time at which more may be due. */
export async function deliver(needs: Needs, webhook_id: number, signal: AbortSignal): Promise<Micros | null> {
  const { db, clock, directory } = needs;
  const pending = { webhook_id, status: 'pending' } as const;
  // A change that is published after a read brings a run of its own.
  let unread = true;
  for (let step = 0; step < STEPS && !signal.aborted; step++) {
    const endpoint = await db.em().findOne(WebhookEntity, webhook_id);
    const owner = endpoint?.enabled && (await directory.callerFor(endpoint.owner_id));
    if (!endpoint || !owner) return null;
    // Open mode gives every user every car, so the endpoints of all but the install's own wait for its end.
    if (!owner.vehicleIds && owner.userId !== INSTALL_USER_ID) return null;
    const now = clock.now();
    if (endpoint.paused_until && toMicros(endpoint.paused_until) > now)
      return toMicros(endpoint.paused_until);
    const disabled_reason = await obstacleTo(needs, endpoint);
    if (disabled_reason) {
      const unchanged = { id: webhook_id, revision: endpoint.revision };
      await db.em().nativeUpdate(WebhookEntity, unchanged, { enabled: false, disabled_reason });
      continue;
    }
    if (endpoint.reset_due) {
      await reset(needs, endpoint, owner, endpoint.reset_reason ?? 'restore');
      unread = true;
      continue;
    }
    // The least tried goes first, so that an event which the receiver cannot digest holds up no other.
    const due = { ...pending, due_at: { $lte: formatTimestamp(now) } };
    const next = await db
      .em()
      .findOne(WebhookDeliveryEntity, due, { orderBy: { attempts: 'asc', id: 'asc' } });
    const idle = !next || (next.attempts > 0 && endpoint.failures > 0);
    if (unread && idle && (await hasRoom(needs, endpoint))) unread = await collect(needs, endpoint, owner);
    else if (next) await attempt(needs, endpoint, owner, next);
    else {
      const first = await db.em().findOne(WebhookDeliveryEntity, pending, { orderBy: { due_at: 'asc' } });
      return first && toMicros(first.due_at);
    }
  }
  return clock.now();
}

async function obstacleTo(needs: Needs<'db' | 'clock' | 'secrets'>, row: WebhookRow): Promise<string | null> {
  if (!opened(needs, row.url) || !opened(needs, row.secret)) return SECRETS_LOST;
  if (row.api_key_id === null) return null;
  const usable = await needs.db.em().count(ApiKeyEntity, {
    id: row.api_key_id,
    owner_id: row.owner_id,
    revoked_at: null,
    $or: [{ expires_at: null }, { expires_at: { $gt: formatTimestamp(needs.clock.now()) } }],
  });
  return usable ? null : 'The API key that set it up was revoked or has expired.';
}

async function hasRoom({ db }: Needs<'db'>, { id: webhook_id, cursor }: WebhookRow): Promise<boolean> {
  const count = (only: object): Promise<number> =>
    db.em().count(WebhookDeliveryEntity, { webhook_id, status: 'pending', ...only });
  // A receiver may drop its copy at a reset, so the new copy must not come first.
  if (cursor === null && (await count({ type: 'webhook.reset' })) > 0) return false;
  return (await count({ attempts: { $gt: 0 } })) < MOST_RETRYING;
}

export function isWanted(
  endpoint: WebhookRow,
  owner: Caller,
  { type, record_vehicle_id: car }: DeliveryRow,
): boolean {
  const barred =
    car !== null && (owner.vehicleIds?.has(car) === false || endpoint.vehicle_ids?.includes(car) === false);
  return !barred && wants(endpoint, type);
}

async function attempt(needs: Needs, endpoint: WebhookRow, owner: Caller, row: DeliveryRow): Promise<void> {
  const { db, clock } = needs;
  const { id } = row;
  if (!isWanted(endpoint, owner, row))
    return cancelPending(db, 'The endpoint no longer gets this vehicle or this type of event.', { id });
  const attempts = row.attempts + 1;
  const claim = {
    attempts,
    error: null,
    attempted_at: formatTimestamp(clock.now()),
    due_at: formatTimestamp(clock.now() + CLAIM),
  };
  const unclaimed = { id, status: 'pending', attempts: row.attempts } as const;
  const [claimed] = await db.update(WebhookDeliveryEntity, unclaimed, claim);
  if (!claimed) return;

  const outcome = await post(needs, endpoint, owner, claimed);
  const now = clock.now();
  const after = (failures: number): string =>
    formatTimestamp(now + Math.max(backoff(failures), outcome.wait));
  const failures = endpoint.failures + 1;
  // Only a receiver that takes other events meanwhile has refused this one. Any other is down, and is waited for.
  const { last_success_at: success } = endpoint;
  const refused = success && row.attempted_at && toMicros(success) > toMicros(row.attempted_at);
  const answered = outcome.response_status !== null;
  await record(needs, endpoint, claimed, outcome, {
    endpoint: { failures, last_error: outcome.error, paused_until: after(failures) },
    delivery:
      attempts >= MAX_ATTEMPTS && refused && answered ? { status: 'failed' } : { due_at: after(attempts) },
  });
}

/** Stores how an attempt went. */
export function record(
  { db, clock }: Needs<'db' | 'clock'>,
  endpoint: WebhookRow,
  { id, attempts }: DeliveryRow,
  { response_status, error }: Outcome,
  onFailure: { endpoint?: Partial<WebhookRow>; delivery?: Partial<DeliveryRow> } = {},
): Promise<DeliveryRow | undefined> {
  const now = formatTimestamp(clock.now());
  const gone = response_status === 410 && {
    enabled: false,
    disabled_reason: 'The receiver answered 410 Gone.',
  };
  const health = error ? { ...onFailure.endpoint, ...gone } : { ...READY, last_success_at: now };
  const result = error ? onFailure.delivery : { status: 'sent' as const, sent_at: now };
  return db.transaction(async (tx) => {
    // The endpoint is locked first, as by a deletion. What its earlier URL answered says nothing of its new one.
    await tx.update(WebhookEntity, { id: endpoint.id, url: endpoint.url }, health);
    const [row] = await tx.update(
      WebhookDeliveryEntity,
      { id, attempts },
      { ...result, response_status, error },
    );
    return row;
  });
}

/** For a receiver that is back, or has moved: its retries need not wait any longer. */
export async function resume(
  { clock, queue }: Needs<'clock' | 'queue'>,
  tx: Sql,
  webhook_id: number,
): Promise<void> {
  // One without an error is held back on purpose, or is on its way.
  const retrying = { webhook_id, status: 'pending', error: { $ne: null } } as const;
  await tx.em().nativeUpdate(WebhookDeliveryEntity, retrying, { due_at: formatTimestamp(clock.now()) });
  await queue.add(tx, DELIVERY_JOB, [webhook_id]);
}

/** Queues every endpoint that may have news. One that rests after a failure has its job already. */
export async function wakeEndpoints({ db, clock, queue }: Needs<'db' | 'clock' | 'queue'>): Promise<void> {
  const rested = [{ paused_until: null }, { paused_until: { $lte: formatTimestamp(clock.now()) } }];
  const rows = await db.em().find(WebhookEntity, { enabled: true, $or: rested }, { fields: ['id'] });
  await queue.add(
    db,
    DELIVERY_JOB,
    rows.map(({ id }) => id),
  );
}
