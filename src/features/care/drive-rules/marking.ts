import { localClock } from '../../../domain/calendar.js';
import { geofenceAt } from '../../../domain/geofence.js';
import { groupBy } from '../../../domain/group-by.js';
import { inWeeklyHours } from '../../../domain/tariffs/periods.js';
import { toMicros } from '../../../domain/time.js';
import { type Period, within } from '../../../platform/procedure/index.js';
import {
  changeColumns,
  type DriveMarks,
  findRows,
  type MarkDrive,
  type RecordRow,
} from '../../history/index.js';
import type { Needs } from '../needs.js';
import { rulesOf } from './rules.js';
import { type DriveRule, ENDS, type Marking } from './schema.js';

type Row = RecordRow<'drive'>;
type MarkingNeeds = Needs<'db' | 'geofences' | 'settings'>;
type FirstFit = (drive: Row) => DriveRule | undefined;

const FIELDS = ['purpose', 'driver'] as const;
const SHOWN = 100;

/** For those of the vehicles that have a rule switched on. */
async function firstFits(
  { db, geofences, settings }: MarkingNeeds,
  vehicleIds: number[],
): Promise<Map<number, FirstFit>> {
  const enabled = (await rulesOf(db, vehicleIds)).filter((rule) => rule.enabled);
  const byVehicle = groupBy(enabled, ({ vehicle_id }) => vehicle_id);
  const fits = new Map<number, FirstFit>();
  for (const [vehicleId, { ownerId, fences }] of await geofences.forVehicles([...byVehicle.keys()])) {
    const zone = await settings.timezoneOf(ownerId);
    const isThere = (drive: Row, rule: DriveRule): boolean =>
      ENDS.every((end) => {
        const wanted = rule[`${end}_geofence_id`];
        const point = { latitude: drive[`${end}_latitude`], longitude: drive[`${end}_longitude`] };
        return (
          wanted === null ||
          geofenceAt(
            fences.filter(({ id }) => id === wanted),
            point,
          )
        );
      });
    fits.set(vehicleId, (drive) => {
      // A drive that goes on has not arrived anywhere.
      if (drive.ended_at === null) return undefined;
      const start = localClock(toMicros(drive.started_at), zone);
      return byVehicle.get(vehicleId)?.find((rule) => inWeeklyHours(rule, start) && isThere(drive, rule));
    });
  }
  return fits;
}

/** Undefined when nothing changes. */
function marksFor(
  drive: Row,
  rule: DriveRule | undefined,
  mayWrite: (field: (typeof FIELDS)[number]) => boolean,
): DriveMarks | undefined {
  const changed = FIELDS.filter((field) => mayWrite(field) && drive[field] !== (rule?.[field] ?? null));
  if (changed.length === 0) return undefined;
  const { purpose, purpose_source, driver, driver_source } = drive;
  const given = changed.map((field) => ({
    [field]: rule?.[field] ?? null,
    [`${field}_source`]: rule?.[field] ? 'rule' : null,
  }));
  return Object.assign({ purpose, purpose_source, driver, driver_source }, ...given);
}

/** A new drive may go on after a short stop, so what a rule gave it is taken back when it no longer fits. */
export async function newDriveMarker(
  needs: MarkingNeeds,
  vehicleIds: number[],
): Promise<Map<number, MarkDrive>> {
  const markWith =
    (firstFit: FirstFit): MarkDrive =>
    (drive) =>
      marksFor(drive, firstFit(drive), (field) => {
        const source = drive[`${field}_source`];
        return source === 'rule' || (source === null && drive[field] === null);
      });
  return new Map([...(await firstFits(needs, vehicleIds))].map(([id, firstFit]) => [id, markWith(firstFit)]));
}

/** Fills what is empty, and replaces what a rule gave before. It clears nothing. */
export async function markPast(
  needs: MarkingNeeds,
  { vehicle_id, ...period }: Period & { vehicle_id: number },
  { dryRun }: { dryRun: boolean },
): Promise<Marking> {
  const firstFit = (await firstFits(needs, [vehicle_id])).get(vehicle_id);
  if (!firstFit) return { drive_count: 0, drives: [] };
  const marked: Marking['drives'] = [];
  const mark: MarkDrive = (drive) => {
    const rule = firstFit(drive);
    if (!rule) return undefined;
    const isOpen = (field: (typeof FIELDS)[number]): boolean =>
      rule[field] !== null && (drive[field] === null || drive[`${field}_source`] === 'rule');
    const marks = marksFor(drive, rule, isOpen);
    if (!marks) return undefined;
    const purpose = marks.purpose === drive.purpose ? null : marks.purpose;
    const driver = marks.driver === drive.driver ? null : marks.driver;
    marked.push({ ...drive, drive_id: drive.id, rule_name: rule.name, purpose, driver });
    return marks;
  };
  const where = { vehicle_id, started_at: within(period) };
  if (dryRun) for (const drive of await findRows(needs.db, 'drive', where, {})) mark(drive);
  else await changeColumns(needs.db, 'drive', vehicle_id, where, mark);
  return { drive_count: marked.length, drives: marked.slice(-SHOWN).reverse() };
}
