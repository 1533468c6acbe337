import { decodeEntry, Refusal, type Signal } from '../../domain/signals/index.js';
import type { Micros } from '../../domain/time.js';
import { type Entry, readJsonEntries } from './json-entries.js';

export interface SignalBatch {
  signals: Signal[];
  refusals: { line: number; reason: string }[];
  /** Of the file as it is on disk, so far. */
  bytesRead: number;
}

const BATCH_SIGNALS = 5000;
const BATCH_BYTES = 4 * 1024 * 1024;

/**
 * Streams a file of signals or vendor records. A bad line is named and the rest is kept.
 * Throws OperatorError when the file cannot be read at all.
 */
export async function* readSignalFile(path: string, now: Micros): AsyncGenerator<SignalBatch> {
  let batch: SignalBatch = { signals: [], refusals: [], bytesRead: 0 };
  let size = 0;
  for await (const { entries, bytesRead } of readJsonEntries(path)) {
    batch.bytesRead = bytesRead;
    for (const entry of entries) {
      if (batch.signals.length + batch.refusals.length >= BATCH_SIGNALS || size >= BATCH_BYTES) {
        yield batch;
        batch = { signals: [], refusals: [], bytesRead };
        size = 0;
      }
      addEntry(batch, entry, now);
      size += entry.size;
    }
  }
  yield batch;
}

function addEntry({ signals, refusals }: SignalBatch, entry: Entry, now: Micros): void {
  const { line } = entry;
  if ('fault' in entry) {
    refusals.push({ line, reason: entry.fault });
    return;
  }
  for (const result of decodeEntry(entry.json, now)) {
    if (result instanceof Refusal) {
      refusals.push({ line, reason: `${entry.position ? `Entry ${entry.position}: ` : ''}${result.reason}` });
    } else {
      signals.push(result);
    }
  }
}
