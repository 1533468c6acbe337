import type { FilterQuery } from '@mikro-orm/postgresql';
import { defineError } from '../../domain/errors.js';
import { DAY, formatTimestamp } from '../../domain/time.js';
import { defined } from '../../platform/database/index.js';
import {
  type CallContext,
  type Caller,
  findPage,
  listOrder,
  type PageInput,
  type Period,
  within,
} from '../../platform/procedure/index.js';
import { DELIVERY_JOB, isWanted, record, resume } from './deliver.js';
import { assertMaySend, loadEndpoint } from './endpoints.js';
import { type DeliveryRow, WebhookDeliveryEntity, WebhookEntity } from './entities.js';
import type { Needs } from './needs.js';
import { eventIdOf, payloadOf, post } from './post.js';
import { type Delivery, webhook } from './schema.js';

const noSuchDelivery = defineError('webhook_delivery_not_found', 404, 'No such webhook delivery.');
const notSendable = defineError(
  'WEBHOOK_NOT_SENDABLE',
  409,
  'The endpoint is off, or no longer gets this vehicle or this type of event.',
);

const NEWEST_FIRST = listOrder('webhook-deliveries', { id: 'int desc' });

type Filter = Period & PageInput & Pick<Delivery, 'webhook_id'> & Partial<Pick<Delivery, 'status' | 'type'>>;

function describe(row: DeliveryRow): Delivery {
  const next_attempt_at = row.status === 'pending' ? row.due_at : null;
  return { ...row, event_id: eventIdOf(row), payload: payloadOf(row), next_attempt_at };
}

/** The news that a lost vehicle's record is gone holds nothing but ids, so its user still sees that. */
function visibleTo({ vehicleIds, key }: Caller): FilterQuery<DeliveryRow> {
  if (!vehicleIds) return {};
  const field = key?.vehicleIds ? 'vehicle_id' : 'record_vehicle_id';
  return { $or: [{ [field]: null }, { [field]: [...vehicleIds] }] };
}

export class Deliveries {
  constructor(private readonly needs: Needs) {}

  async list(ctx: CallContext, filter: Filter): Promise<Delivery[]> {
    const { webhook_id, status, type } = filter;
    const where = {
      $and: [defined({ webhook_id, status, type, created_at: within(filter) }), visibleTo(ctx.caller)],
    };
    const from = { db: this.needs.db, entity: WebhookDeliveryEntity, where };
    const rows = await findPage(ctx, NEWEST_FIRST, filter, from);
    return rows.map(describe);
  }

  async get(caller: Caller, webhook_id: number, id: number): Promise<Delivery> {
    return describe(await this.load(caller, webhook_id, id));
  }

  async resend(caller: Caller, webhook_id: number, id: number): Promise<Delivery> {
    const { db, clock, queue } = this.needs;
    assertMaySend(caller);
    const [endpoint, row] = [await loadEndpoint(db, webhook_id), await this.load(caller, webhook_id, id)];
    if (!endpoint.enabled || !isWanted(endpoint, caller, row)) throw notSendable();
    return db.transaction(async (tx) => {
      await tx.update(WebhookEntity, { id: webhook_id }, { paused_until: null });
      const again = { status: 'pending', due_at: formatTimestamp(clock.now()) } as const;
      const [queued] = await tx.update(WebhookDeliveryEntity, { id }, again);
      if (!queued) throw noSuchDelivery();
      await queue.add(tx, DELIVERY_JOB, [webhook_id]);
      return describe(queued);
    });
  }

  /** It is stored as failed until it is known to have arrived, so that nothing retries it. */
  async test(caller: Caller, webhook_id: number): Promise<Delivery> {
    const { db, clock, queue } = this.needs;
    assertMaySend(caller);
    const endpoint = await loadEndpoint(db, webhook_id);
    const now = formatTimestamp(clock.now());
    const row = await db.insert(WebhookDeliveryEntity, {
      webhook_id,
      type: 'webhook.test',
      data: { webhook_id },
      status: 'failed',
      attempts: 1,
      created_at: now,
      due_at: now,
      attempted_at: now,
    });
    const done = await record(this.needs, endpoint, row, await post(this.needs, endpoint, caller, row));
    if (done?.status === 'sent') await db.transaction((tx) => resume({ clock, queue }, tx, webhook_id));
    return describe(done ?? webhook.missing());
  }

  async prune(): Promise<void> {
    const { db, clock, config } = this.needs;
    const expired = { previous_secret_expires_at: { $lte: formatTimestamp(clock.now()) } };
    await db
      .em()
      .nativeUpdate(WebhookEntity, expired, { previous_secret: null, previous_secret_expires_at: null });
    if (config.WEBHOOK_RETENTION_DAYS === 0) return;
    const $lt = formatTimestamp(clock.now() - config.WEBHOOK_RETENTION_DAYS * DAY);
    await db.em().nativeDelete(WebhookDeliveryEntity, {
      status: { $ne: 'pending' },
      due_at: { $lt },
      created_at: { $lt },
    });
  }

  private async load(caller: Caller, webhook_id: number, id: number): Promise<DeliveryRow> {
    const row = await this.needs.db
      .em()
      .findOne(WebhookDeliveryEntity, { $and: [{ id, webhook_id }, visibleTo(caller)] });
    if (!row) throw noSuchDelivery();
    return row;
  }
}
