import type { Signal } from '../../../../../domain/signals/index.js';
import { emptyBatch, type SourceBatch } from '../../source.js';

const BATCH_SIZE = 15_000;

/** Streams the large tables through `take`. `batch` holds what the small ones gave. */
export async function* readingBatches<Piece extends { progress: number }>(
  batch: SourceBatch,
  large: AsyncIterable<Piece>,
  take: (piece: Piece, batch: SourceBatch) => void,
): AsyncGenerator<SourceBatch> {
  for await (const piece of large) {
    take(piece, batch);
    if (batch.signals.length + batch.refusals.length < BATCH_SIZE) continue;
    yield { ...batch, progress: piece.progress };
    batch = emptyBatch();
  }
  yield { ...batch, progress: 1 };
}

/** What is known only after the last reading, in the order of time. */
export function* closingBatches(signals: Signal[]): Generator<SourceBatch> {
  const events = signals.toSorted((a, b) => a.ts - b.ts);
  for (let from = 0; from < events.length; from += BATCH_SIZE) {
    yield { ...emptyBatch(), signals: events.slice(from, from + BATCH_SIZE), progress: 1 };
  }
}
