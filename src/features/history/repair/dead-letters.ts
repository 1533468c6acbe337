import { badRequest } from '../../../domain/errors.js';
import {
  decodeSignal,
  flattenEntry,
  isObject,
  parsePayload,
  type RawSignal,
  Refusal,
  type Signal,
  UNDECODED_RECORD,
} from '../../../domain/signals/index.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import type { RowOf, Sql } from '../../../platform/database/index.js';
import {
  DeadLetterEntity,
  deleteDeadLetters,
  readFrameLetter,
  type Source,
  VehicleEntity,
} from '../../../signals/index.js';
import type { Needs } from '../needs.js';
import type { ReplayInput, ReplayResult } from './schemas.js';

/** Replayed signals are history, like an import's, which rules and automations do not read. No import has this id. */
const REPLAYED: Source = { importId: 2 ** 31 - 1 };
/** A drive that ended longer ago than this sends no command. */
const RECENT: Micros = 10 * MINUTE;
const TELEMETRY_TOPIC = /\/([^/]*)\/(?:v\/([^/]+)|connectivity)$/;

async function readingsOf(topic: string, payload: Uint8Array): Promise<RawSignal[] | Refusal> {
  const json = parsePayload(payload);
  if (json === undefined) {
    const readings = await readFrameLetter(topic, payload);
    return readings ?? new Refusal('malformed', 'The payload is not JSON in UTF-8.');
  }
  const [, vin, field] = TELEMETRY_TOPIC.exec(topic) ?? [];
  const body = isObject(json) ? json : { value: json };
  if (vin !== undefined && field === undefined) {
    return [{ vin, field: 'Connectivity', value: body.Status ?? body.value, ts: body.CreatedAt ?? body.ts }];
  }
  if (field !== undefined && field !== UNDECODED_RECORD)
    return [{ vin, field, value: body.value, ts: body.ts }];
  return flattenEntry(body);
}

async function decode(
  { topic, payload }: RowOf<typeof DeadLetterEntity>,
  fixes: ReplayInput,
  now: Micros,
): Promise<Signal[] | Refusal> {
  const readings = await readingsOf(
    topic,
    fixes.payload === undefined ? payload : Buffer.from(fixes.payload),
  );
  if (readings instanceof Refusal) return readings;
  const signals: Signal[] = [];
  for (const reading of readings) {
    const signal = decodeSignal(
      { ...reading, vin: fixes.vin ?? reading.vin, ts: fixes.ts ?? reading.ts },
      now,
    );
    if (signal instanceof Refusal) return signal;
    signals.push(signal);
  }
  return signals.length > 0 ? signals : new Refusal('malformed', 'The payload holds no signal.');
}

/** Even a signal that no rule reads can end a drive, and a drive's end can send a command. */
async function couldEndDrive(db: Sql, signals: Signal[], now: Micros): Promise<boolean> {
  const vins = signals.filter(({ ts }) => ts > now - RECENT).map(({ vin }) => vin);
  return vins.length > 0 && (await db.em().count(VehicleEntity, { vin: vins, state: 'driving' })) > 0;
}

export async function replayLetters(
  { db, clock, intake }: Needs<'db' | 'clock' | 'intake'>,
  input: ReplayInput,
): Promise<ReplayResult> {
  const ids = new Set(input.ids);
  if (input.payload !== undefined && ids.size > 1)
    throw badRequest('A corrected payload is for one letter. Give one id.');
  const result: ReplayResult = { replayed: [], failed: [], accepted: 0, duplicates: 0 };
  const now = clock.now();

  const replay = async (id: number): Promise<{ code: string; reason: string } | null> => {
    const letter = await db.em().findOne(DeadLetterEntity, id);
    if (!letter) return { code: 'not_found', reason: 'No such dead letter.' };
    const signals = await decode(letter, input, now);
    if (signals instanceof Refusal) return signals;
    if (await couldEndDrive(db, signals, now)) {
      return {
        code: 'too_recent',
        reason: 'The car is driving, and the signal is under 10 minutes old. Replay it later.',
      };
    }
    const { accepted, duplicates, dropped } = await intake.append(signals, REPLAYED);
    if (dropped.length > 0) return { code: 'vehicle_deleted', reason: 'This vehicle was deleted.' };
    result.accepted += accepted;
    result.duplicates += duplicates;
    await deleteDeadLetters(db, [id]);
    return null;
  };

  for (const id of ids) {
    const failure = await replay(id);
    if (failure) result.failed.push({ id, code: failure.code, reason: failure.reason });
    else result.replayed.push(id);
  }
  return result;
}
