import { codeOf } from '../../domain/errors.js';
import { formatTimestamp, MILLISECOND, MINUTE, type Micros, toMicros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import type { Caller } from '../../platform/procedure/index.js';
import type { RecordChange } from '../changes/index.js';
import { ChargeEntity, DriveEntity } from '../history/index.js';
import { type DeliveryRow, WebhookDeliveryEntity, WebhookEntity, type WebhookRow } from './entities.js';
import { eventTypeOf, type ResetReason, recordTypesOf, wants } from './events.js';
import type { Needs } from './needs.js';

type CollectNeeds = Needs<'db' | 'clock' | 'changes'>;

const BATCH = 20;
/** Between two events about a record that changes with every signal. */
const PROGRESS_EVERY: Micros = MINUTE;

export async function cursorFromNow(
  { changes }: Needs<'changes'>,
  owner: Caller,
  vehicle_ids: number[] | null | undefined,
): Promise<string> {
  return (await changes.read(owner, { after: 'now', limit: 1, vehicleIds: vehicle_ids ?? undefined })).next;
}

export async function cancelPending(tx: Sql, error: string, only?: Partial<DeliveryRow>): Promise<void> {
  const pending = { ...only, status: 'pending' } as const;
  await tx.em().nativeUpdate(WebhookDeliveryEntity, pending, { status: 'cancelled', error });
}

/** Turns the next changes into deliveries, and says whether more may be waiting. */
export async function collect(needs: CollectNeeds, endpoint: WebhookRow, owner: Caller): Promise<boolean> {
  const { db, changes } = needs;
  const page = await changes
    .read(owner, {
      after: endpoint.cursor ?? undefined,
      limit: BATCH,
      types: recordTypesOf(endpoint),
      vehicleIds: endpoint.vehicle_ids ?? undefined,
    })
    .catch((error: unknown) => {
      if (codeOf(error) !== 'CURSOR_EXPIRED') throw error;
    });
  if (!page) {
    await reset(needs, endpoint, owner, 'expired');
    return true;
  }
  if (page.next === endpoint.cursor) return false;
  const wanted = page.changes.filter((change) => wants(endpoint, eventTypeOf(change)));
  const running = await inProgress(db, wanted);
  const stored = await advance(needs, endpoint, { cursor: page.next }, wanted.length, async (tx, first) => {
    for (const [index, change] of wanted.entries())
      await store(needs, tx, endpoint.id, change, first + index * MILLISECOND, running.has(change));
  });
  return page.more || !stored;
}

/** Gives the endpoint a new place in the feed, and tells its receiver. */
export async function reset(
  needs: CollectNeeds,
  endpoint: WebhookRow,
  owner: Caller,
  reason: ResetReason,
): Promise<void> {
  const { id: webhook_id, send_existing } = endpoint;
  const cursor = send_existing ? null : await cursorFromNow(needs, owner, endpoint.vehicle_ids);
  const now = formatTimestamp(needs.clock.now());
  const place = { cursor, reset_due: false, reset_reason: reason, reset_at: now };
  await advance(needs, endpoint, place, 1, async (tx, time) => {
    if (send_existing || reason === 'restore') {
      await cancelPending(tx, 'The endpoint started afresh.', { webhook_id });
      const current = { webhook_id, superseded: false, subject: { $ne: null } };
      await tx.em().nativeUpdate(WebhookDeliveryEntity, current, { superseded: true });
    }
    await tx.insert(WebhookDeliveryEntity, {
      webhook_id,
      type: 'webhook.reset',
      data: { webhook_id, reason, send_existing },
      created_at: formatTimestamp(time),
      due_at: now,
    });
  });
}

/**
 * Moves the cursor and writes its events, or does neither if the endpoint has changed since it was read.
 * Events are a millisecond apart at the least, so that any date parser can tell the newer one.
 */
function advance(
  { db, clock }: Needs<'db' | 'clock'>,
  { id, revision, reset_due, last_event_at }: WebhookRow,
  place: Partial<WebhookRow>,
  events: number,
  write: (tx: Sql, first: Micros) => Promise<void>,
): Promise<boolean> {
  const first = Math.max(clock.now(), last_event_at ? toMicros(last_event_at) + MILLISECOND : 0);
  const last = events > 0 ? formatTimestamp(first + (events - 1) * MILLISECOND) : last_event_at;
  return db.transaction(async (tx) => {
    const moved = { ...place, revision: revision + 1, last_event_at: last };
    if ((await tx.em().nativeUpdate(WebhookEntity, { id, revision, reset_due }, moved)) === 0) return false;
    await write(tx, first);
    return true;
  });
}

/** A trip's totals move with its car's drive or charge. */
async function inProgress(db: Sql, changes: RecordChange[]): Promise<Set<RecordChange>> {
  const running = new Set<RecordChange>();
  for (const change of changes) {
    if (change.type === 'drive' || change.type === 'charge') {
      if (change.record?.ended_at === null) running.add(change);
    } else if (change.type === 'trip' && change.record) {
      const { vehicle_id, started_at, ended_at } = change.record;
      const open = {
        vehicle_id,
        ended_at: null,
        started_at: { $gte: started_at, $lt: ended_at ?? 'infinity' },
      };
      if ((await db.em().count(DriveEntity, open)) || (await db.em().count(ChargeEntity, open)))
        running.add(change);
    }
  }
  return running;
}

/** A record has one event waiting at most, so a retry never follows a newer state. */
async function store(
  { clock }: Needs<'clock'>,
  tx: Sql,
  webhook_id: number,
  change: RecordChange,
  time: Micros,
  running: boolean,
): Promise<void> {
  const { type, id, vehicle_id, record } = change;
  const subject = `${type} ${id}`;
  const last = await tx.em().findOne(WebhookDeliveryEntity, { webhook_id, subject, superseded: false });
  const untried = last?.status === 'pending' && last.attempts === 0;
  let due = clock.now();
  if (running && untried) due = toMicros(last.due_at);
  else if (running && last?.attempted_at) due = toMicros(last.attempted_at) + PROGRESS_EVERY;
  const event = {
    type: eventTypeOf(change),
    vehicle_id,
    record_vehicle_id: record && vehicle_id,
    data: { type, id, vehicle_id, record },
    created_at: formatTimestamp(time),
    due_at: formatTimestamp(due),
  };
  if (untried && (await tx.em().nativeUpdate(WebhookDeliveryEntity, { id: last.id, attempts: 0 }, event)))
    return;
  if (last) {
    await cancelPending(tx, 'A newer event about the record took its place.', { id: last.id });
    await tx.em().nativeUpdate(WebhookDeliveryEntity, last.id, { superseded: true });
  }
  await tx.insert(WebhookDeliveryEntity, { ...event, webhook_id, subject });
}
