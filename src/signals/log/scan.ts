import type { Sample } from '../../domain/signals/types.js';
import type { Micros } from '../../domain/time.js';
import type { ByField, TimeRange, VehicleRead } from './log.js';
import type { SignalLog } from './signal-log.js';

const FIRST_PAGE = 500;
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
  range: TimeRange & { withoutImports?: boolean | undefined },
  firstPage?: ByField,
): AsyncGenerator<Page, void> {
  /** For each field that has more in the log, how far it has been read. */
  const readUpTo = new Map<string, Micros>();
  let held: Sample[] = [];
  let toRead = fields;
  let from = range.from;

  for (let size = FIRST_PAGE; ; size = Math.min(size * 2, LARGEST_PAGE)) {
    const given = size === FIRST_PAGE ? firstPage : undefined;
    const found = given ?? (await log.read(vehicleId, toRead, { ...range, from, limitPerField: size }));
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

/** A scan for each read, with all their first pages loaded together. It is `long` when that may not be all. */
export async function scanMany<Read extends VehicleRead>(
  log: SignalLog,
  reads: readonly Read[],
  { withoutImports = false } = {},
): Promise<(Read & { found: ByField; pages: AsyncIterable<Page>; long: boolean })[]> {
  const answers = await log.readMany(reads, { limitPerField: FIRST_PAGE, withoutImports });
  return answers.map((read) => ({
    ...read,
    pages: scan(
      log,
      read.vehicleId,
      read.fields,
      { from: read.from, to: read.to, withoutImports },
      read.found,
    ),
    long: [...read.found.values()].some((samples) => samples.length === FIRST_PAGE),
  }));
}

export function inTimeOrder(found: ByField): Sample[] {
  return [...found.values()].flat().sort((a, b) => a.ts - b.ts);
}
