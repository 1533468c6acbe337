import { MAX_ATTEMPTS, retryDelay } from '../../../../domain/backoff.js';
import { AppError, codeOf } from '../../../../domain/errors.js';
import { Refusal, type Signal } from '../../../../domain/signals/index.js';
import { formatTimestamp, MINUTE, type Micros } from '../../../../domain/time.js';
import { appendIsolating, type DeadLetter, isOwnFault, refusalOf } from '../../../../signals/index.js';
import { reasonOf } from '../../../../tesla/index.js';
import type { TeslaLink } from '../../link/tesla-link.js';
import type { Needs } from '../../needs.js';
import type { RelayAccess } from '../own-api.js';
import type { RelayStream } from '../schema.js';
import { openEvents } from './connection.js';
import { EventDecoder } from './events.js';
import { addMissingFields } from './fields.js';

export type ReaderNeeds = Needs<'config' | 'clock' | 'log' | 'intake'> & { tesla: TeslaLink };

/** One token of one user, and the cars that are reached through it. */
export interface Subscription {
  userId: number;
  revision: string;
  vins: string[];
}

/** A connection that lasted this long starts the back-off afresh. */
const STEADY: Micros = MINUTE;

/** Keeps one account's stream connected, and stores what its cars send. */
export class StreamReader {
  constructor(
    private readonly needs: ReaderNeeds,
    private readonly subscription: Subscription,
  ) {}

  /** Never rejects. */
  async run(stop: AbortSignal): Promise<void> {
    const { clock, log } = this.needs;
    for (let failures = 1; !stop.aborted; failures++) {
      const began = clock.now();
      const problem = await this.readUntilBroken(stop);
      if (stop.aborted) return;
      if (clock.now() - began >= STEADY) failures = 1;
      log.warn({ userId: this.subscription.userId, problem }, "A relay's stream is down");
      await this.note('retrying', problem);
      await clock.sleep(retryDelay(Math.min(failures, MAX_ATTEMPTS - 1)) ?? STEADY, stop);
    }
  }

  /** Gives the reason why the connection ended. */
  private async readUntilBroken(stop: AbortSignal): Promise<string> {
    const { tesla, log } = this.needs;
    const { userId, revision, vins } = this.subscription;
    const ended = new AbortController();
    try {
      const credential = await tesla.links.credential(userId);
      if (credential.revision !== revision) return 'The token was replaced.';
      const access: RelayAccess = { relay: 'teslemetry', token: credential.token };
      const events = await openEvents(this.needs, access, AbortSignal.any([stop, ended.signal]));
      await this.note('connected', await this.configureCars(access, stop));
      const decoder = new EventDecoder(new Set(vins));
      for await (const batch of events) await this.store(batch, decoder);
      return 'Teslemetry ended the stream.';
    } catch (error) {
      if (codeOf(error) === 'RELAY_TOKEN_INVALID') await tesla.links.forget(revision).catch(this.logFailure);
      if (error instanceof AppError) return error.message;
      log.error({ err: error, userId }, "A relay's stream failed");
      return "The stream could not be read or stored. The server's log has the cause.";
    } finally {
      ended.abort();
    }
  }

  /** Gives what went wrong. A car that cannot stream does not hold up the others. */
  private async configureCars(access: RelayAccess, stop: AbortSignal): Promise<string | null> {
    const problems: string[] = [];
    for (const vin of this.subscription.vins) {
      if (stop.aborted) break;
      await addMissingFields(this.needs.config, access, vin).catch((error: unknown) =>
        problems.push(`${vin}: its fields were not set. ${reasonOf(error)}`),
      );
    }
    return problems.join(' ') || null;
  }

  private async store(events: string[], decoder: EventDecoder): Promise<void> {
    const { intake, clock } = this.needs;
    const readings: { signal: Signal; event: string }[] = [];
    // One letter for each event, however many of its readings fail.
    const refusals = new Map<string, Refusal>();
    for (const event of events)
      for (const result of decoder.decode(event, clock.now())) {
        if (result instanceof Refusal) refusals.set(event, result);
        else readings.push({ signal: result, event });
      }
    await appendIsolating(
      readings,
      async (part) => {
        await intake.append(
          part.map(({ signal }) => signal),
          'relay',
        );
      },
      ({ signal, event }, error) => {
        if (!isOwnFault(error)) throw error;
        refusals.set(event, refusalOf(signal, error));
      },
    );
    await intake.storeDeadLetters(
      [...refusals].map(
        ([event, refusal]): DeadLetter => ({ refusal, topic: 'teslemetry', payload: Buffer.from(event) }),
      ),
    );
  }

  private note(state: RelayStream['state'], problem: string | null): Promise<void> {
    const { tesla, clock } = this.needs;
    const stream = { state, problem, changed_at: formatTimestamp(clock.now()) };
    return tesla.links.noteStream(this.subscription.revision, stream).catch(this.logFailure);
  }

  private readonly logFailure = (err: unknown): void =>
    this.needs.log.error({ err }, "The state of a relay's stream was not saved");
}
