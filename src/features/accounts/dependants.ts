import { z } from 'zod';
import { badRequest } from '../../domain/errors.js';
import type { Sql } from '../../platform/database/index.js';
import { badField, type Caller, Id } from '../../platform/procedure/index.js';
import { Hook, type Offers } from '../module.js';

const Kind = z
  .enum(['geofence', 'channel', 'alert_rule', 'group', 'vehicle'])
  .meta({ id: 'ReferentKind', description: 'A kind of thing that others can depend on' });
type Kind = z.infer<typeof Kind>;

/** Something that others may depend on. */
export interface Referent {
  kind: Kind;
  id: number;
}
export type Deleted = Referent & { name: string | null };

export const Missing = z
  .array(
    z
      .object({ kind: Kind, name: z.string().nullable() })
      .meta({ id: 'MissingReferent', description: 'Something that was deleted while this depended on it' }),
  )
  .describe('The deletions that switched it off. Empty again once it has others in their place');
export type Missing = z.infer<typeof Missing>;

export const Dependant = z
  .object({
    type: z.string().describe('Such as `alert_rule`, `automation`, `schedule` or `scheduled_export`'),
    id: Id,
    name: z.string(),
    fate: z.enum(['switched_off', 'kept', 'deleted']).meta({
      id: 'DependantFate',
      description: 'What a deletion does to it, unless it is moved. It is kept on when it has others left',
    }),
  })
  .meta({ id: 'Dependant', description: 'Something of yours that a deletion would affect' });
export type Dependant = z.infer<typeof Dependant>;

/** How the rows of one table depend on others. */
export interface Dependence {
  /** Those of the caller. */
  list(caller: Caller, on: Referent): Promise<Dependant[]>;
  /** Points one that `list` gave at another of the same kind, with the checks of any change. */
  move(caller: Caller, id: number, from: Referent, to: number): Promise<unknown>;
  /** Switches off and marks everybody's, just before the deletion. It uses only `tx`. */
  release(tx: Sql, deleted: Deleted): Promise<void>;
}

export const dependences = new Hook<Dependence>();

export const MoveTo = Id.optional().describe(
  'Another of its kind, which takes over what of yours depends on it. Without one, those are switched off',
);

/** A move that is refused stops the deletion. The moves before it stay. */
export async function moveDependants(
  offers: Offers,
  caller: Caller,
  from: Referent,
  to: number | undefined,
): Promise<void> {
  if (to === undefined) return;
  if (to === from.id) throw badField('move_to', 'Expected another than the one to delete');
  for (const part of offers.of(dependences))
    for (const { id } of await part.list(caller, from)) await part.move(caller, id, from, to);
}

export async function releaseDependants(offers: Offers, tx: Sql, deleted: Deleted): Promise<void> {
  // The last first: what depends through another must still find that one as it was.
  for (const part of offers.of(dependences).reverse()) await part.release(tx, deleted);
}

/** Null, which means all, stays null, and a list never becomes it. */
export function replacing(ids: number[] | null, from: number, to?: number): number[] | null {
  return ids && [...new Set(ids.flatMap((id) => (id === from ? (to ?? []) : id)))];
}

export function switchedOff(
  { missing }: { missing: Missing },
  { kind, name }: Deleted,
): { enabled: false; missing: Missing } {
  return { enabled: false, missing: [...missing, { kind, name }] };
}

const NOUNS: Record<Kind, string> = {
  geofence: 'place',
  channel: 'channel',
  alert_rule: 'rule',
  group: 'group',
  vehicle: 'car',
};

export function describeMissing({ kind, name }: Missing[number]): string {
  return `The ${NOUNS[kind]}${name === null ? '' : ` “${name}”`} that it needs was deleted.`;
}

/** What it cannot run without. Having no channel is a choice that anyone may make. */
export const essential = (missing: Missing): Missing => missing.filter(({ kind }) => kind !== 'channel');

/** The marks that are left after a change, which may switch it on only when it lacks nothing essential. */
export function stillMissing(
  missing: Missing,
  replaced: Partial<Record<Kind, unknown>>,
  enabled: boolean,
): Missing {
  const left = missing.filter(({ kind }) => !replaced[kind]);
  if (!enabled) return left;
  const [lack] = essential(left);
  if (lack) throw badRequest(`${describeMissing(lack)} Choose another first.`);
  return [];
}
