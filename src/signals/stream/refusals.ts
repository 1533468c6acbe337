import type { Counter } from 'prom-client';
import { formatTimestamp, type Micros, SECOND, toMicros } from '../../domain/time.js';
import { holdLock, type RowOf, type Sql } from '../../platform/database/index.js';
import type { Platform } from '../../platform/platform.js';
import { StreamRefusalEntity } from '../entities.js';
import { REFUSAL_REASONS, type RefusalReason } from './reasons.js';

/** Why a caller was turned away. The names are as its certificate gave them, which may be anything. */
export interface Refused {
  reason: RefusalReason;
  detail?: string;
  subject?: string;
  issuer?: string;
}

type Tally = Omit<RowOf<typeof StreamRefusalEntity>, 'id'>;

export const SAVING: Micros = 5 * SECOND;
/** For each reason, so that scanners cannot push out a car. */
export const MOST_KINDS = 20;
const LONGEST_NAME = 100;
const REFUSALS_LOCK = 0x72656673;

const kindOf = ({ reason, detail, subject, issuer }: Tally): string =>
  JSON.stringify([reason, detail, subject, issuer]);
const printable = (text: string | undefined): string | null =>
  text?.slice(0, LONGEST_NAME).replace(/\p{C}/gu, '\uFFFD') || null;

/** What all replicas have saved, newest first. */
export function readRefusals(sql: Sql): Promise<RowOf<typeof StreamRefusalEntity>[]> {
  return sql.em().findAll(StreamRefusalEntity, { orderBy: { last_at: 'desc', id: 'desc' } });
}

/** Counts refusals by kind in memory, and adds them to the database now and then. Anyone can cause one. */
export class Refusals {
  private unsaved = new Map<string, Tally>();

  constructor(
    private readonly platform: Pick<Platform, 'db' | 'clock' | 'log'>,
    private readonly counter: Counter<'reason'>,
  ) {}

  note({ reason, detail, subject, issuer }: Refused, address: string | undefined): void {
    this.counter.inc({ reason });
    const at = formatTimestamp(this.platform.clock.now());
    const names = { detail: printable(detail), subject: printable(subject), issuer: printable(issuer) };
    this.add({ reason, ...names, address: address ?? null, count: 1, first_at: at, last_at: at });
  }

  async save(): Promise<void> {
    const tallies = [...this.unsaved.values()];
    if (tallies.length === 0) return;
    this.unsaved = new Map();
    try {
      const news = await this.platform.db.transaction((tx) => merge(tx, tallies));
      // Only a caller with a trusted certificate is worth a line: the rest are mostly scanners.
      const refused = news
        .filter(({ reason }) => reason === 'unknown_vehicle' || reason === 'not_a_car')
        .map(({ reason, subject }) => ({ reason, subject }));
      if (refused.length > 0) this.platform.log.warn({ refused }, "The cars' port refused a certificate");
    } catch (error) {
      for (const tally of tallies) this.add(tally);
      throw error;
    }
  }

  /** Kinds beyond the limit are counted together, without their names. */
  private add(given: Tally): void {
    const crowded =
      !this.unsaved.has(kindOf(given)) &&
      [...this.unsaved.values()].filter(({ reason }) => reason === given.reason).length >= MOST_KINDS - 1;
    const tally = crowded ? { ...given, detail: null, subject: null, issuer: null } : given;
    const known = this.unsaved.get(kindOf(tally));
    this.unsaved.set(kindOf(tally), known ? sum(known, tally) : tally);
  }
}

function sum(one: Tally, other: Tally): Tally {
  const later = toMicros(one.last_at) <= toMicros(other.last_at) ? other : one;
  const { first_at } = toMicros(one.first_at) <= toMicros(other.first_at) ? one : other;
  const { reason, detail, subject, issuer, address, last_at } = later;
  return { reason, detail, subject, issuer, address, count: one.count + other.count, first_at, last_at };
}

/** Gives the kinds that are new. */
async function merge(tx: Sql, tallies: Tally[]): Promise<Tally[]> {
  await holdLock(tx, REFUSALS_LOCK);
  const saved = new Map((await readRefusals(tx)).map((row) => [kindOf(row), row]));
  for (const tally of tallies) {
    const row = saved.get(kindOf(tally));
    if (row) await tx.update(StreamRefusalEntity, { id: row.id }, sum(row, tally));
    else await tx.insert(StreamRefusalEntity, tally);
  }
  const rows = await readRefusals(tx);
  const surplus = REFUSAL_REASONS.flatMap((one) =>
    rows.filter(({ reason }) => reason === one).slice(MOST_KINDS),
  );
  if (surplus.length > 0)
    await tx.em().nativeDelete(StreamRefusalEntity, { id: surplus.map(({ id }) => id) });
  return tallies.filter((tally) => !saved.has(kindOf(tally)));
}
