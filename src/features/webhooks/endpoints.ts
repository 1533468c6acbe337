import { LockMode } from '@mikro-orm/postgresql';
import { defineError } from '../../domain/errors.js';
import { formatTimestamp, SECOND, toMicros } from '../../domain/time.js';
import type { Sql } from '../../platform/database/index.js';
import { checkOutboundUrl } from '../../platform/outbound.js';
import { badField, type Caller } from '../../platform/procedure/index.js';
import { keyScopeMissing, keyVehicleLimit, notWhileImpersonating } from '../accounts/index.js';
import { cursorFromNow } from './collect.js';
import { DELIVERY_JOB, READY, resume } from './deliver.js';
import { WebhookEntity, type WebhookRow } from './entities.js';
import type { Needs } from './needs.js';
import { newSecret, opened, overlaps } from './post.js';
import { type Webhook, type WebhookInput, type WebhookWithSecret, webhook } from './schema.js';
import { MASK, maskUrl } from './url.js';

const MOST_ENDPOINTS = 20;
const tooMany = defineError('TOO_MANY_WEBHOOKS', 409, `A user may have ${MOST_ENDPOINTS} webhook endpoints.`);

/** An endpoint reads with all of its user's rights, and goes on when the call is over. */
export function assertMaySend({ key, impersonator }: Caller): void {
  if (impersonator) throw notWhileImpersonating();
  if (key?.vehicleIds) throw keyVehicleLimit();
  if (key && !key.scopes.includes('read')) throw keyScopeMissing('The API key lacks the read scope.');
}

export async function loadEndpoint(sql: Sql, id: number, lockMode?: LockMode): Promise<WebhookRow> {
  return (await sql.em().findOne(WebhookEntity, id, { lockMode })) ?? webhook.missing();
}

export class Endpoints {
  constructor(private readonly needs: Needs) {}

  async list(caller: Caller): Promise<Webhook[]> {
    const own = { owner_id: caller.userId };
    const rows = await this.needs.db.em().find(WebhookEntity, own, { orderBy: { id: 'asc' } });
    return rows.map((row) => this.describe(caller, row));
  }

  async get(caller: Caller, id: number): Promise<Webhook> {
    return this.describe(caller, await loadEndpoint(this.needs.db, id));
  }

  async create(caller: Caller, input: WebhookInput): Promise<WebhookWithSecret> {
    const { db, clock, secrets, queue } = this.needs;
    assertMaySend(caller);
    const url = this.sealUrl(caller, input.url);
    const cursor = input.send_existing ? null : await cursorFromNow(this.needs, caller, input.vehicle_ids);
    const [secret, now, owner_id] = [newSecret(), formatTimestamp(clock.now()), caller.userId];
    return db.transaction(async (tx) => {
      if ((await tx.em().count(WebhookEntity, { owner_id })) >= MOST_ENDPOINTS) throw tooMany();
      const row = await tx.insert(WebhookEntity, {
        ...input,
        owner_id,
        api_key_id: caller.key?.id,
        url,
        secret: secrets.seal(secret),
        cursor,
        created_at: now,
        updated_at: now,
      });
      await queue.add(tx, DELIVERY_JOB, [row.id]);
      return { ...this.describe(caller, row), secret };
    });
  }

  update(caller: Caller, id: number, { url: given, ...input }: Partial<WebhookInput>): Promise<Webhook> {
    return this.change(caller, id, (old) => {
      const stored = opened(this.needs, old.url);
      // What a read gave may be sent back.
      const moves = given !== undefined && (!stored || ![stored, maskUrl(stored)].includes(given));
      const wakes = input.enabled === true && !old.enabled;
      const copies = input.send_existing === true && !old.send_existing;
      return {
        ...input,
        ...(moves && { url: this.sealUrl(caller, given) }),
        ...((moves || wakes) && { ...READY, api_key_id: caller.key?.id ?? null }),
        ...(wakes && { disabled_reason: null }),
        ...(copies && { reset_due: true, reset_reason: 'requested' as const }),
      };
    });
  }

  async rotateSecret(caller: Caller, id: number, overlapS: number): Promise<WebhookWithSecret> {
    const { clock, secrets } = this.needs;
    const secret = newSecret();
    const changed = await this.change(caller, id, (old) => ({
      secret: secrets.seal(secret),
      previous_secret: overlapS > 0 ? old.secret : null,
      previous_secret_expires_at: overlapS > 0 ? formatTimestamp(clock.now() + overlapS * SECOND) : null,
    }));
    return { ...changed, secret };
  }

  async delete(id: number): Promise<void> {
    await this.needs.db.em().nativeDelete(WebhookEntity, id);
  }

  private change(
    caller: Caller,
    id: number,
    edit: (old: WebhookRow) => Partial<WebhookRow>,
  ): Promise<Webhook> {
    const { db, clock, queue } = this.needs;
    assertMaySend(caller);
    return db.transaction(async (tx) => {
      const old = await loadEndpoint(tx, id, LockMode.PESSIMISTIC_WRITE);
      const changes = { ...edit(old), revision: old.revision + 1, updated_at: formatTimestamp(clock.now()) };
      const [row] = await tx.update(WebhookEntity, { id }, changes);
      if (changes.failures === 0) await resume(this.needs, tx, id);
      else await queue.add(tx, DELIVERY_JOB, [id]);
      return this.describe(caller, row ?? webhook.missing());
    });
  }

  private sealUrl(caller: Caller, url: string): string {
    if (url.includes(MASK)) throw badField('url', `Expected the whole URL, with nothing hidden by ${MASK}`);
    checkOutboundUrl(url, caller.role === 'admin');
    return this.needs.secrets.seal(url);
  }

  private describe(caller: Caller, row: WebhookRow): Webhook {
    const [url, now] = [opened(this.needs, row.url), this.needs.clock.now()];
    return {
      ...row,
      url: url && maskUrl(url),
      vehicle_ids: row.vehicle_ids?.filter((id) => caller.vehicleIds?.has(id) ?? true) ?? null,
      paused_until: row.paused_until && toMicros(row.paused_until) > now ? row.paused_until : null,
      previous_secret_expires_at: overlaps(row, now) ? row.previous_secret_expires_at : null,
    };
  }
}
