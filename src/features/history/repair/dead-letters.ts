import { badRequest } from '../../../domain/errors.js';
import {
  decodeSignal,
  flattenRecord,
  isObject,
  parsePayload,
  type RawSignal,
  Refusal,
  type Signal,
  UNDECODED_RECORD,
} from '../../../domain/signals/index.js';
import { MINUTE, type Micros } from '../../../domain/time.js';
import type { Services } from '../../../platform/services.js';
import type { Source } from '../../../signals/index.js';
import type { ReplayInput, ReplayResult } from './schemas.js';

/** Replayed signals are history, like an import's, which rules and automations do not read. No import has this id. */
const REPLAYED: Source = { importId: 2 ** 31 - 1 };
/** A drive that ended longer ago than this sends no command. */
const RECENT: Micros = 10 * MINUTE;
const TELEMETRY_TOPIC = /\/([^/]*)\/(?:v\/([^/]+)|connectivity)$/;

interface Letter {
  id: number;
  topic: string;
  payload: Uint8Array;
}

function readingsOf(topic: string, payload: Uint8Array): RawSignal[] | Refusal {
  const json = parsePayload(payload);
  if (json === undefined) return new Refusal('malformed', 'The payload is not JSON in UTF-8.');
  const [, vin, field] = TELEMETRY_TOPIC.exec(topic) ?? [];
  const body = isObject(json) ? json : { value: json };
  if (vin !== undefined && field === undefined) {
    return [{ vin, field: 'Connectivity', value: body.Status ?? body.value, ts: body.CreatedAt ?? body.ts }];
  }
  if (field !== undefined && field !== UNDECODED_RECORD)
    return [{ vin, field, value: body.value, ts: body.ts }];
  const isSignal = 'field' in body || 'value' in body;
  return isSignal
    ? [{ vin: body.vin, field: body.field, value: body.value, ts: body.ts }]
    : flattenRecord(json);
}

function decode(letter: Letter, fixes: ReplayInput, now: Micros): Signal[] | Refusal {
  const readings = readingsOf(
    letter.topic,
    fixes.payload === undefined ? letter.payload : Buffer.from(fixes.payload),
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
async function couldEndDrive({ db }: Services, signals: Signal[], now: Micros): Promise<boolean> {
  const vins = signals.filter(({ ts }) => ts > now - RECENT).map(({ vin }) => vin);
  if (vins.length === 0) return false;
  return (
    (await db.query(`select id from vehicles where vin = any($1) and state = 'driving'`, [vins])).length > 0
  );
}

export async function discardLetters({ db }: Services, ids: number[]): Promise<number> {
  return (await db.query('delete from dead_letters where id = any($1) returning id', [ids])).length;
}

export async function replayLetters(services: Services, input: ReplayInput): Promise<ReplayResult> {
  const ids = new Set(input.ids);
  if (input.payload !== undefined && ids.size > 1)
    throw badRequest('A corrected payload is for one letter. Give one id.');
  const result: ReplayResult = { replayed: [], failed: [], accepted: 0, duplicates: 0 };
  const now = services.clock.now();

  const replay = async (id: number): Promise<{ code: string; reason: string } | null> => {
    const [letter] = await services.db.query<Letter>(
      'select id, topic, payload from dead_letters where id = $1',
      [id],
    );
    if (!letter) return { code: 'not_found', reason: 'No such dead letter.' };
    const signals = decode(letter, input, now);
    if (signals instanceof Refusal) return signals;
    if (await couldEndDrive(services, signals, now)) {
      return {
        code: 'too_recent',
        reason: 'The car is driving, and the signal is under 10 minutes old. Replay it later.',
      };
    }
    const { accepted, duplicates, dropped } = await services.intake.append(signals, REPLAYED);
    if (dropped.length > 0) return { code: 'vehicle_deleted', reason: 'This vehicle was deleted.' };
    result.accepted += accepted;
    result.duplicates += duplicates;
    await discardLetters(services, [id]);
    return null;
  };

  for (const id of ids) {
    const failure = await replay(id);
    if (failure) result.failed.push({ id, code: failure.code, reason: failure.reason });
    else result.replayed.push(id);
  }
  return result;
}
