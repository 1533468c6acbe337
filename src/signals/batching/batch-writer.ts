import { messageOf } from '../../domain/errors.js';
import { Refusal, type Signal } from '../../domain/signals/types.js';
import { MINUTE, type Micros } from '../../domain/time.js';
import type { Platform } from '../../platform/platform.js';
import { appendIsolating, isOwnFault, refusalOf } from '../append-isolating.js';
import type { DeadLetter } from '../dead-letters.sql.js';
import type { Intake } from '../intake.js';

/** One signal or refusal, with the topic and payload that its dead letter would keep. */
export interface Message {
  topic: string;
  payload: Buffer;
  /** What is still to be stored. Null once it is committed, and for a message that is no telemetry. */
  unstored: Signal | Refusal | null;
}

/** Hears what has been committed. */
export interface Observer {
  onSignals?(count: number): void;
  onDeadLetter?(letter: DeadLetter): void;
}

type Holding<T> = Message & { unstored: T };

const holdsRefusal = (message: Message): message is Holding<Refusal> => message.unstored instanceof Refusal;
const holdsSignal = (message: Message): message is Holding<Signal> =>
  message.unstored !== null && !holdsRefusal(message);

function markStored(messages: readonly Message[]): void {
  for (const message of messages) message.unstored = null;
}

/** So many signals in a row that fail alone point to the server, and end the search until the next retry. */
const MOST_FAILURES_IN_A_ROW = 32;
/**
 * A sender may have nothing else to give until a suspect is acknowledged. Under a fault that does
 * affect every signal, this makes at most 288 dead letters a day.
 */
export const LONGEST_DOUBT: Micros = 5 * MINUTE;

/**
 * Stores each message of a batch as a signal or as a dead letter.
 *
 * An error that blames neither the signal nor the server, such as an internal one, makes the signal a
 * suspect. It becomes a dead letter only if it fails again after another signal was stored.
 */
export class BatchWriter {
  /** The appends that stored something new. A duplicate proves too little. */
  private successes = 0;
  /** The number of successes at the time when each suspect first failed alone. */
  private readonly suspects = new WeakMap<Message, number>();
  private doubtingSince: Micros | null = null;

  constructor(
    private readonly platform: Pick<Platform, 'clock' | 'log'>,
    private readonly intake: Intake,
    private readonly observer: Observer,
  ) {}

  /** After a rejection, call it again with these messages and any newer: it goes on with what is not yet stored. */
  async write(batch: Message[]): Promise<void> {
    const doubts = await this.sift(batch.filter(holdsSignal));
    await this.storeDeadLetters(batch.filter(holdsRefusal));
    if (doubts.length > 0) throw doubts[0];
    this.doubtingSince = null;
  }

  /** Returns the errors of the suspects that are left. */
  private async sift(messages: Holding<Signal>[]): Promise<unknown[]> {
    const doubts: unknown[] = [];
    let inARow = 0;
    const append = async (part: readonly Holding<Signal>[]): Promise<void> => {
      await this.append(part);
      inARow = 0;
    };
    const failedAlone = async (message: Holding<Signal>, error: unknown): Promise<void> => {
      if (isOwnFault(error) || this.failsForGood(message)) return this.giveUp(message, error);
      doubts.push(error);
      if (++inARow >= MOST_FAILURES_IN_A_ROW) throw error;
    };
    const suspects = this.doubtingSince === null ? [] : messages.filter((one) => this.suspects.has(one));
    if (suspects.length === 0) await appendIsolating(messages, append, failedAlone);
    else {
      // In order of arrival if that works, since of duplicates the first stays. Otherwise the suspects go last.
      await append(messages).catch(async () => {
        const others = messages.filter((one) => !this.suspects.has(one));
        for (const part of [others, suspects]) await appendIsolating(part, append, failedAlone);
      });
    }
    return doubts;
  }

  private async append(messages: readonly Holding<Signal>[]): Promise<void> {
    const { accepted } = await this.intake.append(
      messages.map((message) => message.unstored),
      'stream',
    );
    if (accepted > 0) this.successes++;
    this.observer.onSignals?.(messages.length);
    markStored(messages);
  }

  /** Notes a failure of the signal alone, and tells whether that is enough to give it up. */
  private failsForGood(message: Message): boolean {
    const now = this.platform.clock.now();
    const successesThen = this.suspects.get(message);
    this.doubtingSince ??= now;
    if (successesThen === undefined) {
      this.suspects.set(message, this.successes);
      return false;
    }
    if (successesThen === this.successes && now - this.doubtingSince < LONGEST_DOUBT) return false;
    this.doubtingSince = now;
    return true;
  }

  /** If the letter fails as well, the database is at fault, and the message stays a signal for the retry. */
  private async giveUp(message: Holding<Signal>, error: unknown): Promise<void> {
    await this.storeDeadLetters([{ ...message, unstored: refusalOf(message.unstored, error) }]);
    this.platform.log.error({ topic: message.topic }, `A signal became a dead letter: ${messageOf(error)}`);
    markStored([message]);
  }

  private async storeDeadLetters(messages: Holding<Refusal>[]): Promise<void> {
    if (messages.length === 0) return;
    const letters = messages.map(({ unstored, topic, payload }) => ({ refusal: unstored, topic, payload }));
    await this.intake.storeDeadLetters(letters);
    markStored(messages);
    for (const letter of letters) this.observer.onDeadLetter?.(letter);
  }
}
