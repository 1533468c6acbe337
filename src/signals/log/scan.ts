import type { Sample } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import { type ReadOptions, type SignalLog, SMALL_READ, type TimeRange } from './log.js';

const LARGEST_PAGE = 2_000;

export interface Page {
  /** In time order. The samples of one instant are never split between pages. */
  samples: Sample[];
  last: boolean;
}

/** Reads several fields merged by time, in bounded memory. Pages start small, since many scans stop early. */
export async function* scan(
  log: SignalLog,
  vehicleId: number,
  fields: readonly string[],
  range: TimeRange & Pick<ReadOptions, 'withoutImports'>,
): AsyncGenerator<Page, void> {
  /** For each field that has more in the log, how far it has been read. */
  const readUpTo = new Map<string, Micros>();
  let held: Sample[] = [];
  let toRead = fields;
  let from = range.from;

  for (let size = SMALL_READ; ; size = Math.min(size * 2, LARGEST_PAGE)) {
    const found = await log.read(vehicleId, toRead, { ...range, from, limitPerField: size });
    for (const field of toRead) {
      const lastOfFullPage = found.get(field)?.[size - 1];
      if (lastOfFullPage) readUpTo.set(field, lastOfFullPage.ts);
      else readUpTo.delete(field);
    }
    held = held.concat(...found.values()).sort((a, b) => a.ts - b.ts);
    if (readUpTo.size === 0) return yield { samples: held, last: true };

    const complete = Math.min(...readUpTo.values());
    yield { samples: held.splice(0, held.findLastIndex(({ ts }) => ts <= complete) + 1), last: false };
    toRead = [...readUpTo].filter(([, ts]) => ts === complete).map(([field]) => field);
    from = complete + 1;
  }
}
