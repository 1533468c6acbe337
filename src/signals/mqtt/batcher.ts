import { Counter } from 'prom-client';
import type { RefusalCode } from '../../domain/signals/index.js';
import type { Platform } from '../../platform/platform.js';
import type { Observer } from '../batching/batch-writer.js';
import { Batcher } from '../batching/batcher.js';
import type { DeadLetter } from '../dead-letters.sql.js';
import type { Intake } from '../intake.js';
import type { Hear } from './link.js';
import { MessageReader } from './message-reader.js';

const MAX_BATCH = 5_000;
export const MAX_HELD_MESSAGES = 20_000;

const REJECTIONS: Partial<Record<RefusalCode, string>> = {
  missing_ts: 'rejected_missing',
  invalid_ts: 'rejected_invalid',
};

function countEventTimes(metrics: Platform['metrics'], onDeadLetter: (letter: DeadLetter) => void): Observer {
  const eventTimes = new Counter({
    name: 'service_mqtt_telemetry_event_time_total',
    help: 'MQTT telemetry messages, by whether they carried a usable event time.',
    labelNames: ['outcome'],
    registers: [metrics],
  });
  for (const outcome of ['source', ...Object.values(REJECTIONS)]) eventTimes.inc({ outcome }, 0);
  return {
    onSignals: (count) => eventTimes.inc({ outcome: 'source' }, count),
    onDeadLetter: (letter) => {
      const outcome = REJECTIONS[letter.refusal.code];
      if (outcome) eventTimes.inc({ outcome });
      onDeadLetter(letter);
    },
  };
}

/** The batcher for MQTT, where a message holds one signal at most. */
export class MqttBatcher extends Batcher {
  /** They hear the messages that are no telemetry. */
  readonly listeners: Hear[] = [];
  private readonly reader: MessageReader;

  constructor(
    platform: Pick<Platform, 'config' | 'clock' | 'log' | 'metrics'>,
    intake: Intake,
    onDeadLetter: (letter: DeadLetter) => void,
    spacingMs = 0,
  ) {
    super(platform, intake, countEventTimes(platform.metrics, onDeadLetter), {
      batch: MAX_BATCH,
      held: MAX_HELD_MESSAGES,
      spacingMs: () => spacingMs,
    });
    this.reader = new MessageReader(platform.config.FLEET_TELEMETRY_TOPIC_BASE);
  }

  take(topic: string, payload: Buffer, settle: (stored: boolean) => void): void {
    const unstored = this.reader.read(topic, payload, this.platform.clock.now());
    if (unstored === null) for (const hear of this.listeners) hear(topic, payload);
    this.hold({ topic, payload, unstored, size: topic.length + payload.length, settle });
  }
}
