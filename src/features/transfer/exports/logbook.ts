import { localClock } from '../../../domain/calendar.js';
import { distanceCorrection } from '../../../domain/repair/index.js';
import { toMicros } from '../../../domain/time.js';
import { unitsOf } from '../../../domain/units.js';
import type { RowOf } from '../../../platform/database/index.js';
import { type Drive, GapEntity } from '../../history/index.js';
import { byMonth, drivesIn, recordsIn, type Slice, type Table } from './records.js';

const twoDigits = (value: number): string => String(value).padStart(2, '0');

function wallClock(time: string | null, zone: string): [date: string | null, time: string | null] {
  if (time === null) return [null, null];
  const { date, minuteOfDay } = localClock(toMicros(time), zone);
  return [date, `${twoDigits(Math.floor(minuteOfDay / 60))}:${twoDigits(minuteOfDay % 60)}`];
}

/** A corrected drive has a second row, with what the odometer shows beyond its distance. */
function entriesOf(record: Drive | RowOf<typeof GapEntity>, settings: Slice['settings']): object[] {
  const { timezone } = settings;
  const { label: unit, fromSi } = unitsOf(settings).distance;
  const hundredths = (value: number | null): number | null =>
    value === null ? null : Math.round(fromSi(value) * 100);
  const shown = (value: number | null): number | null => (value === null ? null : value / 100);
  const [start, end] = [hundredths(record.start_odometer_m), hundredths(record.end_odometer_m)];
  const [start_date, start_time] = wallClock(record.started_at, timezone);
  const [end_date, end_time] = wallClock(record.ended_at, timezone);
  const drive = 'purpose' in record ? record : null;
  // From the rounded readings, so that the column adds up to the odometer exactly.
  const byOdometer = start !== null && end !== null && end >= start ? end - start : null;
  const corrected = drive !== null && distanceCorrection(drive) !== 0;
  const distance = corrected || byOdometer === null ? hundredths(record.distance_m) : byOdometer;
  const entry = {
    ...record,
    kind: drive ? 'drive' : 'gap',
    drive_id: drive?.id,
    start_date,
    start_time,
    end_date,
    end_time,
    timezone,
    start_odometer: shown(start),
    end_odometer: shown(end),
    distance: shown(distance),
    unit,
    tags: drive?.tags.join(', ') || null,
  };
  const rest = byOdometer === null ? 0 : byOdometer - (distance ?? 0);
  if (rest === 0) return [entry];
  const notes = `The odometer shows ${shown(byOdometer)} ${unit} for this drive, whose distance was corrected.`;
  const blank = { start_odometer: null, end_odometer: null, purpose: null, tags: null, driver: null };
  return [entry, { ...entry, ...blank, kind: 'correction', distance: shown(rest), notes }];
}

/** Drives and the gaps between them, as a tax office wants them: local times and odometer readings. */
export const logbook: Table = {
  columns: [
    ...['vehicle_id', 'kind', 'drive_id', 'start_date', 'start_time', 'end_date', 'end_time', 'timezone'],
    ...['start_place', 'end_place', 'start_odometer', 'end_odometer', 'distance', 'unit'],
    ...['purpose', 'notes', 'tags', 'driver'],
  ],
  read: byMonth(async (db, month) => {
    // A filter chooses among drives, and a gap is none.
    const gaps = Object.keys(month.filter ?? {}).length > 0 ? [] : await recordsIn(db, GapEntity, month);
    return [...gaps, ...(await drivesIn(db, month))]
      .sort((a, b) => toMicros(a.started_at) - toMicros(b.started_at))
      .flatMap((record) => entriesOf(record, month.settings));
  }),
};
