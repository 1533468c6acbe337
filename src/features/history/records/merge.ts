import { ChargeEntity, DriveEntity, DriveLinkEntity } from '../entities.js';
import type { MergeListener } from '../timeline/hooks.js';
import { changeColumns } from './columns.js';
import type { Added, Billed, RecordRow } from './rows.sql.js';

/** The different values of two drives. What a rule filled in gives way to a person's, and else to the heir's. */
function marksOf<Name extends 'purpose' | 'driver'>(name: Name, drives: RecordRow<'drive'>[]) {
  const sourceOf = (drive: RecordRow<'drive'>) => drive[`${name}_source`];
  const marked = drives.filter((drive) => drive[name] !== null);
  const typed = marked.filter((drive) => sourceOf(drive) !== 'rule');
  const kept = typed.length > 0 ? typed : marked.slice(0, 1);
  return {
    values: [...new Set(kept.map((drive) => drive[name] as NonNullable<RecordRow<'drive'>[Name]>))],
    source:
      typed.length > 0 ? ('person' as const) : ([...kept, ...drives].map(sourceOf).find(Boolean) ?? null),
  };
}

/**
 * Keeps both drives' notes, tags and drivers. Purposes that disagree are left for the user to decide, as tags.
 * Names do not become tags, which AI providers see.
 */
function mergeLogbook(heir: RecordRow<'drive'>, gone: RecordRow<'drive'>): Added<'drive'> {
  const [purposes, drivers] = [marksOf('purpose', [heir, gone]), marksOf('driver', [heir, gone])];
  const disagree = purposes.values.length > 1;
  return {
    notes: [...new Set([heir.notes ?? [], gone.notes ?? []].flat())].join('\n\n') || null,
    tags: [...new Set([...heir.tags, ...gone.tags, ...(disagree ? purposes.values : [])])],
    purpose: disagree ? null : (purposes.values[0] ?? null),
    purpose_source: purposes.source,
    driver: [...new Set(drivers.values.flatMap((names) => names.split(' & ')))].join(' & ') || null,
    driver_source: drivers.source,
  };
}

/** As decimals add, so that 0.1 and 0.2 make 0.3. */
const add = (a: number | null, b: number | null): number | null =>
  a === null || b === null ? (a ?? b) : Number((a + b).toFixed(8));

/**
 * Typed costs add up, and so does their imported share, or the sum would pass for the user's. Between two
 * currencies, the heir's cost stays.
 */
function mergeCosts(heir: RecordRow<'charge'>, gone: RecordRow<'charge'>): Added<'charge'> | undefined {
  if (heir.manual_cost !== null && heir.manual_currency !== gone.manual_currency) return undefined;
  return {
    manual_cost: add(heir.manual_cost, gone.manual_cost),
    manual_currency: gone.manual_currency,
    imported_cost: add(heir.imported_cost, gone.imported_cost),
  };
}

/** A detail that one of two bills lacks is unknown for both. Between two currencies, the heir's bill stays. */
function mergeBills(heir: Billed, gone: Billed): Billed | undefined {
  const { billed_cost, billed_currency, billed_site_name, billed_energy_wh, billed_fees } = gone;
  if (billed_cost === null) return undefined;
  if (heir.billed_cost === null)
    return { billed_cost, billed_currency, billed_site_name, billed_energy_wh, billed_fees };
  if (heir.billed_currency !== billed_currency) return undefined;
  const bothMetered = heir.billed_energy_wh !== null && billed_energy_wh !== null;
  return {
    billed_cost: add(heir.billed_cost, billed_cost),
    billed_currency,
    billed_site_name: heir.billed_site_name ?? billed_site_name,
    billed_energy_wh: bothMetered ? add(heir.billed_energy_wh, billed_energy_wh) : null,
    billed_fees: heir.billed_fees && billed_fees && [...heir.billed_fees, ...billed_fees],
  };
}

export const passOnAdditions: MergeListener = async (tx, { kind, vehicleId, fromId, intoId }) => {
  if (intoId === null) return;
  const [from, into] = [{ id: fromId, vehicle_id: vehicleId }, { id: intoId }];
  if (kind === 'drive') {
    const gone = await tx.em().findOneOrFail(DriveEntity, from);
    await changeColumns(tx, kind, vehicleId, into, (heir) => mergeLogbook(heir, gone));
    await tx.em().nativeUpdate(DriveLinkEntity, { drive_id: fromId }, { drive_id: intoId });
  } else if (kind === 'charge') {
    const gone = await tx.em().findOneOrFail(ChargeEntity, from);
    await changeColumns(tx, kind, vehicleId, into, (heir) => ({
      ...mergeCosts(heir, gone),
      ...mergeBills(heir, gone),
    }));
  }
};
