import { offsetAt } from '../../../domain/calendar.js';
import type { FieldName, Signal, SignalValue } from '../../../domain/signals/index.js';
import type { Micros } from '../../../domain/time.js';
import { ImportEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import type { ImportConflict } from './schema.js';
import type { SourceReader } from './source.js';
import { instantsIn } from './sources/local-time.js';
import { holdsData, type ImportRow } from './store.js';

// Rows are recognised by what they say and not by the file's bytes, so a file that was downloaded again, has
// grown or was saved by a spreadsheet is noticed too.

const WITH_LOCAL_TIMES = ['teslafi', 'teslalogger'];
const TELLING: Set<string> = new Set<FieldName>(['Odometer', 'BatteryLevel', 'Connectivity']);
const MOST_PROBES = 50;
/** So many changes at the very same moments are no coincidence. A short file needs half of its own. */
const ENOUGH_MATCHES = 5;

interface Probe extends Signal {
  vehicleId: number;
}

interface Suspect {
  row: ImportRow;
  timezone: string;
  instantsOf(wall: Micros): Micros[];
  /** Where that import would have put some of this source's signals. */
  probes: Probe[];
}

async function* changesIn(reader: SourceReader): AsyncGenerator<Signal> {
  const last = new Map<string, SignalValue>();
  for await (const { signals } of reader) {
    for (const signal of signals) {
      const key = `${signal.vin} ${signal.field}`;
      if (!TELLING.has(signal.field) || last.get(key) === signal.value) continue;
      last.set(key, signal.value);
      yield signal;
    }
  }
}

function addProbe({ row, instantsOf, probes }: Suspect, signal: Signal, zone: string): void {
  const { id, from, to } = row.cars[signal.vin] ?? {};
  if (!id || !from || !to || probes.length >= MOST_PROBES) return;
  const instants = instantsOf(signal.ts + offsetAt(signal.ts, zone));
  const [ts] = instants;
  // Zones whose clocks agree double nothing.
  if (ts === undefined || instants.includes(signal.ts)) return;
  if (ts >= from && ts <= to) probes.push({ ...signal, ts, vehicleId: id });
}

async function areStored({ signalLog }: Needs<'signalLog'>, probes: Probe[]): Promise<boolean> {
  const reads = probes.map((probe) => ({
    ...probe,
    fields: [probe.field],
    from: probe.ts,
    to: probe.ts + 1,
  }));
  const answers = await signalLog.readMany(reads, { limitPerField: 1 });
  const { length } = answers.filter(({ found, field, value }) => found.get(field)?.[0]?.value === value);
  return length > 0 && length >= Math.min(ENOUGH_MATCHES, probes.length / 2);
}

/** The imports that hold this one's rows at other times, since they were read in another zone. */
export async function findConflicts(
  needs: Needs<'db' | 'signalLog'>,
  { id, format, options }: ImportRow,
  source: { read(): SourceReader; mayWrite(vin: string): Promise<boolean> },
): Promise<ImportConflict[]> {
  const zone = options.timezone;
  if (!WITH_LOCAL_TIMES.includes(format ?? '') || !zone) return [];
  const others = await needs.db
    .em()
    .find(ImportEntity, { format, id: { $ne: id } }, { orderBy: { id: 'asc' } });
  const suspects = others.filter(holdsData).flatMap((row): Suspect[] => {
    const { timezone = zone } = row.options;
    return timezone === zone ? [] : [{ row, timezone, instantsOf: instantsIn(timezone), probes: [] }];
  });
  if (suspects.length === 0) return [];
  for await (const signal of changesIn(source.read()))
    for (const suspect of suspects) addProbe(suspect, signal, zone);

  const conflicts: ImportConflict[] = [];
  for (const { row, timezone, probes } of suspects) {
    const own: Probe[] = [];
    for (const probe of probes) if (await source.mayWrite(probe.vin)) own.push(probe);
    if (await areStored(needs, own)) conflicts.push({ import_id: row.id, timezone });
  }
  return conflicts;
}

export function describeConflicts(conflicts: ImportConflict[], { replace }: ImportRow['options']): string {
  const named = conflicts.map(({ import_id, timezone }) => `import ${import_id} (${timezone})`).join(' and ');
  const advice = replace
    ? 'This import takes the place of that.'
    : 'Importing them again would double the history. If this zone is the right one, replace that with --replace (API: replace).';
  return `Rows of this file were already imported under another time zone, by ${named}. ${advice}`;
}
