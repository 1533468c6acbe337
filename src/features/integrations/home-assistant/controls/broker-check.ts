import { randomUUID } from 'node:crypto';
import { MINUTE, type Micros } from '../../../../domain/time.js';
import type { Needs } from '../../needs.js';
import { type BrokerNeeds, connectToBroker, externalBroker } from '../broker.js';

/** What a broker did with a client that gave no login. */
export type Verdict = 'guarded' | 'open' | 'old' | 'unreachable';

/** By the code of a refusal, in MQTT 3.1.1 and in 5. Any other says nothing about logins. */
const REFUSALS: Record<number, Verdict> = {
  1: 'old',
  4: 'guarded',
  5: 'guarded',
  132: 'old',
  134: 'guarded',
  135: 'guarded',
};

export const OBJECTIONS: Record<Verdict, string | null> = {
  guarded: null,
  open: 'The MQTT broker lets anyone in without a login, so anyone who reaches it could command the cars. Give it a login first.',
  old: 'The MQTT broker does not speak MQTT 5, which controls need to tell a new command from a stored one. Update the broker first.',
  unreachable: 'The MQTT broker did not answer, so Voltrail cannot tell whether it asks for a login.',
};

/** Finds out whether the broker has a login, by trying to get in without one. */
export class BrokerCheck {
  private last: { verdict: Verdict; at: Micros } | undefined;
  private asking: Promise<Verdict> | undefined;

  constructor(private readonly needs: BrokerNeeds & Needs<'clock'>) {}

  /** At most a minute old. */
  async recent(): Promise<Verdict> {
    return this.last && this.needs.clock.now() - this.last.at < MINUTE ? this.last.verdict : this.now();
  }

  async now(): Promise<Verdict> {
    // The embedded broker's login changes only with a restart, and it logs every refusal.
    if (this.last?.verdict === 'guarded' && !externalBroker(this.needs)) return 'guarded';
    this.asking ??= this.ask().finally(() => {
      this.asking = undefined;
    });
    const verdict = await this.asking;
    this.last = { verdict, at: this.needs.clock.now() };
    return verdict;
  }

  private async ask(): Promise<Verdict> {
    const clientId = `voltrail-login-check-${randomUUID().slice(0, 8)}`;
    const client = await connectToBroker(this.needs, { anonymous: true, protocolVersion: 5, clientId });
    const verdict = await new Promise<Verdict>((resolve) => {
      client.on('connect', () => resolve('open'));
      client.on('error', (error) =>
        resolve(('code' in error && REFUSALS[Number(error.code)]) || 'unreachable'),
      );
      client.on('close', () => resolve('unreachable'));
    });
    client.end(true);
    return verdict;
  }
}
