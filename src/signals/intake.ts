import type { Refusal, Signal } from '../domain/signals/types.js';
import type { Source, VehicleSample } from './log/log.js';

export interface Receipt {
  accepted: number;
  duplicates: number;
  /** Indexes of the signals that were dropped because their vehicle was deleted. */
  dropped: number[];
}

/** A message that could not be decoded, as it came. */
export interface DeadLetter {
  refusal: Refusal;
  /** The MQTT topic, or `http`. */
  topic: string;
  payload: Buffer;
}

export interface StreamedBatch {
  samples: readonly VehicleSample[];
  /** How many of them were new. */
  stored: number;
}

export interface StreamWatch {
  /** Hears what this process, and no other replica, has committed from the stream. It must be quick. */
  onStreamed(listener: (batch: StreamedBatch) => void): void;
}

/** The one way into the log. Both calls resolve after the commit, and reject if it failed. */
export interface Intake {
  append(signals: readonly Signal[], source: Source): Promise<Receipt>;
  storeDeadLetters(letters: readonly DeadLetter[]): Promise<void>;
}
