import pLimit from 'p-limit';
import { DAY, formatTimestamp, type Micros, SECOND } from '../../domain/time.js';
import { defineTopic } from '../../platform/bus/index.js';
import { Keyring } from '../../platform/secrets/index.js';
import { createAccountKey, orderCertificate } from './acme.js';
import { ACCOUNT_KEY, CERTIFICATE, type KeptCertificate, readCertificate } from './certificate.js';
import { CertificateOrderEntity } from './entities.js';
import type { Needs } from './needs.js';
import { allowedAt, dueAt, type Order } from './pacing.js';
import type { Ports } from './ports.js';
import { explainOrder, INTERRUPTED, retryAfterOf } from './problems.js';
import type { Problem } from './schema.js';
import { servedDomain } from './settings.js';

export const orderWanted = defineTopic('certificate-order-wanted');
export const certificateIssued = defineTopic('certificate-issued');

const LEASE: Micros = 15 * SECOND;
const KEPT_FOR: Micros = 30 * DAY;

/** Where one domain stands with the authority. */
export interface Standing {
  certificate: KeptCertificate | null;
  locked: boolean;
  /** For any domain, since there is one at a time. */
  underWay: Order | undefined;
  /** Of the last order. */
  failure: Problem | null;
  /** There is no certificate, or it is time for the next. */
  wanted: boolean;
  allowedAt: Micros;
  dueAt: Micros;
}

/** Gets and renews the certificate, on one replica at a time. */
export class Orders {
  private readonly keyring: Keyring;
  /** The lease keeps out only other processes. */
  private readonly inTurn = pLimit(1);

  constructor(
    private readonly needs: Needs,
    private readonly ports: Ports,
  ) {
    this.keyring = new Keyring(needs.config, needs.db);
  }

  async standing(domain: string): Promise<Standing> {
    const { config, db, clock } = this.needs;
    // Read first: an order ends in the transaction that stores its certificate.
    const all = await db.em().find(CertificateOrderEntity, {}, { orderBy: { id: 'desc' } });
    const certificate = await readCertificate(this.keyring, domain);
    const locked = await this.keyring.locked();
    const ended = all.filter((order) => order.ended_at && order.domain === domain);
    const here = ended.filter(({ directory }) => directory === config.ACME_DIRECTORY_URL);
    // Another authority's, such as a staging one's, is served only until this one has issued its own.
    const issued = ended.find(({ failure }) => !failure);
    const lasting = issued && !here.includes(issued) ? null : certificate;
    return {
      certificate,
      // Without ENCRYPTION_KEY, any locked key would keep the new certificate from being stored.
      locked: locked.some((name) => name === CERTIFICATE || name === ACCOUNT_KEY || !config.ENCRYPTION_KEY),
      underWay: all.find(({ ended_at }) => !ended_at),
      failure: here[0]?.failure ?? null,
      wanted: !lasting || lasting.renewsAt <= clock.now(),
      allowedAt: allowedAt(here),
      dueAt: dueAt(here, lasting),
    };
  }

  /** The reply to the authority's request for this token, on any replica. */
  async answer(token: string): Promise<string | null> {
    const order = await this.needs.db.em().findOne(CertificateOrderEntity, { ended_at: null });
    return order?.key_authorization?.startsWith(`${token}.`) ? order.key_authorization : null;
  }

  /** Skips the back-off, but not the authority's limits. Gives the wait that those demand, or 0. */
  async request(domain: string): Promise<Micros> {
    const { clock, bus } = this.needs;
    const standing = await this.standing(domain);
    if (!standing.wanted || !this.canOrder(standing)) return 0;
    const wait = standing.allowedAt - clock.now();
    if (wait > 0) return wait;
    await this.enqueue(domain);
    bus.publish(orderWanted);
    return 0;
  }

  orderIfDue(stopping: AbortSignal): Promise<void> {
    return this.inTurn(async () => {
      if (!(await this.findWork())) return;
      await this.needs.leases.whileHolding('certificate-order', LEASE, (lost) => this.work(lost), stopping);
    });
  }

  /** With the HTTP port shut, a validation would be spent for nothing. */
  private canOrder({ locked }: Standing): boolean {
    return !locked && this.ports.statusOf('http').open;
  }

  private async findWork(): Promise<(Standing & { domain: string }) | null> {
    const domain = servedDomain(this.needs.config);
    if (!domain) return null;
    const standing = await this.standing(domain);
    const due = standing.underWay || standing.dueAt <= this.needs.clock.now();
    return due && this.canOrder(standing) ? { ...standing, domain } : null;
  }

  private async work(signal: AbortSignal): Promise<void> {
    const { config, db, clock } = this.needs;
    // Each turn reads afresh: another replica may have ordered just before the lease came here.
    for (let work = await this.findWork(); work && !signal.aborted; work = await this.findWork()) {
      const { domain, underWay: order } = work;
      const stillWanted =
        order?.domain === domain && order.directory === config.ACME_DIRECTORY_URL && work.wanted;
      if (!order) await this.enqueue(domain);
      else if (order.step !== 'queued') await this.fail(order, INTERRUPTED);
      else if (stillWanted && work.allowedAt <= clock.now()) return this.place(order, signal);
      else {
        await db.em().nativeDelete(CertificateOrderEntity, { id: order.id });
        if (order.domain === domain) return;
      }
    }
  }

  private async enqueue(domain: string): Promise<void> {
    const { config, db, clock } = this.needs;
    const old = { $lt: formatTimestamp(clock.now() - KEPT_FOR) };
    await db.em().nativeDelete(CertificateOrderEntity, { ended_at: old });
    const directory = config.ACME_DIRECTORY_URL;
    await db.insertIfNew(CertificateOrderEntity, { domain, directory, step: 'queued' });
  }

  private async place(order: Order, stopping: AbortSignal): Promise<void> {
    const { config, db, clock, log, bus } = this.needs;
    const { id, domain } = order;
    const reach = async (step: Order['step'], key_authorization?: string): Promise<void> =>
      void (await db.update(CertificateOrderEntity, { id }, { step, key_authorization }));
    try {
      await reach('ordering');
      const accountKey = await this.accountKey();
      const { cert, key } = await orderCertificate(config, { domain, accountKey, stopping, reach });
      await db.transaction(async (tx) => {
        await new Keyring(config, tx).replace(CERTIFICATE, { publicPart: cert, privatePart: key });
        await tx.update(CertificateOrderEntity, { id }, { ended_at: formatTimestamp(clock.now()) });
      });
    } catch (error) {
      if (stopping.aborted) return this.fail(order, INTERRUPTED);
      const problem = explainOrder(error, domain, this.ports.statusOf('http').port);
      return this.fail(order, problem, retryAfterOf(error, clock.now()));
    }
    log.info({ domain }, 'Got a certificate for HTTPS');
    await this.ports.sync();
    bus.publish(certificateIssued);
  }

  private async fail(
    { id, domain }: Order,
    failure: Problem,
    retryAfter: Micros | null = null,
  ): Promise<void> {
    const { db, clock, log } = this.needs;
    log.warn({ domain, detail: failure.detail }, `Got no certificate for HTTPS. ${failure.message}`);
    const ended_at = formatTimestamp(clock.now());
    const retry_after = retryAfter === null ? null : formatTimestamp(retryAfter);
    await db.update(CertificateOrderEntity, { id }, { failure, ended_at, retry_after });
  }

  private async accountKey(): Promise<string> {
    const kept = (await this.keyring.read(ACCOUNT_KEY))?.privatePart;
    if (kept) return kept;
    const made = createAccountKey();
    await this.keyring.replace(ACCOUNT_KEY, made);
    return made.privatePart;
  }
}
