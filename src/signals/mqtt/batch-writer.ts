import { Counter, type Registry } from 'prom-client';
import { codeOf, messageOf } from '../../domain/errors.js';
import { Refusal, type RefusalCode, type Signal } from '../../domain/signals/types.js';
import { isTransient } from '../../platform/database/failures.js';
import type { Platform } from '../../platform/services.js';
import type { DeadLetter, Intake } from '../intake.js';

export interface Message {
  topic: string;
  payload: Buffer;
  /** What is still to be stored. Null once it is committed, and for a message that is no telemetry. */
  unstored: Signal | Refusal | null;
}

type Holding<T> = Message & { unstored: T };

const holdsRefusal = (message: Message): message is Holding<Refusal> => message.unstored instanceof Refusal;
const holdsSignal = (message: Message): message is Holding<Signal> =>
  message.unstored !== null && !holdsRefusal(message);

function markStored(messages: Message[]): void {
  for (const message of messages) message.unstored = null;
}

const REJECTIONS: Partial<Record<RefusalCode, string>> = {
  missing_ts: 'rejected_missing',
  invalid_ts: 'rejected_invalid',
};

function eventTimeCounter(metrics: Registry): Counter<'outcome'> {
  const counter = new Counter({
    name: 'service_mqtt_telemetry_event_time_total',
    help: 'MQTT telemetry messages, by whether they carried a usable event time.',
    labelNames: ['outcome'],
    registers: [metrics],
  });
  for (const outcome of ['source', ...Object.values(REJECTIONS)]) counter.inc({ outcome }, 0);
  return counter;
}

/** Stores each message of a batch as a signal or as a dead letter. */
export class BatchWriter {
  private readonly eventTimes: Counter<'outcome'>;

  constructor(
    private readonly platform: Pick<Platform, 'log' | 'metrics'>,
    private readonly intake: Intake,
    private readonly onBuried: (letter: DeadLetter) => void,
  ) {
    this.eventTimes = eventTimeCounter(platform.metrics);
  }

  /** After a rejection, call it again with the same batch: it goes on with what is not yet stored. */
  async write(batch: Message[]): Promise<void> {
    await this.append(batch.filter(holdsSignal));
    await this.bury(batch.filter(holdsRefusal));
  }

  private async append(messages: Holding<Signal>[]): Promise<void> {
    const [first] = messages;
    if (!first) return;
    try {
      await this.intake.append(
        messages.map((message) => message.unstored),
        'stream',
      );
    } catch (error) {
      if (isTransient(error)) throw error;
      if (messages.length === 1) return this.buryPoison(first, error);
      const half = messages.length >> 1;
      await this.append(messages.slice(0, half));
      return this.append(messages.slice(half));
    }
    this.eventTimes.inc({ outcome: 'source' }, messages.length);
    markStored(messages);
  }

  /** If the letter fails as well, the database is at fault, and the message stays a signal for the retry. */
  private async buryPoison(message: Holding<Signal>, error: unknown): Promise<void> {
    const reason = `The database refused this signal (${codeOf(error) ?? 'the log has the cause'}).`;
    await this.bury([{ ...message, unstored: new Refusal('invalid_value', reason, message.unstored.vin) }]);
    this.platform.log.error({ topic: message.topic }, `A signal became a dead letter: ${messageOf(error)}`);
    markStored([message]);
  }

  private async bury(messages: Holding<Refusal>[]): Promise<void> {
    if (messages.length === 0) return;
    const letters = messages.map(({ unstored, topic, payload }) => ({
      refusal: unstored,
      topic,
      payload,
    }));
    await this.intake.bury(letters);
    markStored(messages);
    for (const letter of letters) {
      const outcome = REJECTIONS[letter.refusal.code];
      if (outcome) this.eventTimes.inc({ outcome });
      this.onBuried(letter);
    }
  }
}
