import { z } from 'zod';
import type { Sql } from '../../../platform/database/index.js';
import { changeVehicles, VehicleEntity } from '../../../signals/index.js';

const MOST_LABELS = 20;

const Name = z
  .string()
  .max(40)
  .regex(
    /^[\p{L}\p{N}](?:[\p{L}\p{M}\p{N}_ .-]*[\p{L}\p{M}\p{N}_.])?$/u,
    'Expected letters, digits, spaces, _, . or -',
  );
const Value = z
  .string()
  .trim()
  .min(1)
  .max(200)
  .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, 'Expected one line of text');

export const Labels = z
  .record(Name, Value)
  .refine((labels) => Object.keys(labels).length <= MOST_LABELS, `At most ${MOST_LABELS} labels`);
type Labels = z.infer<typeof Labels>;

const Term = z.string().min(1).max(250);
/** Text comes first, so that a comma in a URL stays part of the value. */
export const LabelFilter = z
  .union([Term, z.array(Term).max(MOST_LABELS)])
  .describe('`name:value`, or `name` for any value, in any case. Of several, all must hold');

function holds(labels: Labels, term: string): boolean {
  const wanted = term.toLowerCase();
  return Object.entries(labels).some(([name, value]) =>
    [name, `${name}:${value}`].some((form) => form.toLowerCase() === wanted),
  );
}

export function fitsLabels(labels: Labels, filter: string | string[]): boolean {
  return [filter].flat().every((term) => holds(labels, term));
}

/** Those of the vehicles that fit the filter. Null is every vehicle. */
export async function labelled(db: Sql, ids: number[] | null, filter: string | string[]): Promise<number[]> {
  const rows = await db.em().find(VehicleEntity, ids ? { id: ids } : {}, { fields: ['labels'] });
  return rows.filter(({ labels }) => fitsLabels(labels, filter)).map(({ id }) => id);
}

/** For an import: what the owner has entered here stays, and the rest is added while there is room. */
export async function addLabels(tx: Sql, id: number, added: Labels): Promise<void> {
  const { labels } = await tx.em().findOneOrFail(VehicleEntity, id);
  const fresh = Object.entries(added).filter(([name]) => !Object.hasOwn(labels, name));
  const all = [...Object.entries(labels), ...fresh].slice(0, MOST_LABELS);
  await changeVehicles(tx, { id }, { labels: Object.fromEntries(all) });
}
