import assert from 'node:assert/strict';
import { OperatorError } from '../../src/domain/errors.js';
import { isFieldName, isVin, Refusal, type Signal } from '../../src/domain/signals/index.js';
import { HOUR, toMicros } from '../../src/domain/time.js';
import type { SourceReader } from '../../src/features/transfer/imports/source.js';
import { NOW } from './samples.js';

const EARLIEST = toMicros('2008-01-01T00:00:00Z');
const LONGEST_REASON = 2000;
const LARGEST_BATCH = 200_000;
/** Some readers wrap whatever they catch, which must not hide a slip of their own. */
const ENGINE_MESSAGE =
  /Cannot read properties|is not a function|is not iterable|call stack|Invalid \w+ (length|value)/;

/** Written apart from the product's `storable`, which it checks. */
export function assertStorable(value: unknown, name = 'value', withText = true): void {
  if (typeof value === 'number') assert(Number.isFinite(value), `${name} is not finite`);
  else if (typeof value === 'string')
    assert(!withText || !/[\0\p{Cs}]/u.test(value), `${name} is not storable text`);
  else if (typeof value === 'object' && value !== null) {
    for (const [key, member] of Object.entries(value)) {
      assertStorable(key, 'a key');
      assertStorable(member, Array.isArray(value) ? name : key, withText);
    }
  } else assert(value === null || typeof value === 'boolean', `${name} is not JSON`);
}

function assertReason(reason: string): void {
  assert(reason.length > 0 && reason.length <= LONGEST_REASON, 'a reason is empty or endless');
}

/** Whether it is a signal. */
export function checkDecoded(result: Signal | Refusal): boolean {
  if (result instanceof Refusal) {
    assertReason(result.reason);
    assertStorable(result.reason, 'a reason');
    return false;
  }
  const { vin, field, value, ts } = result;
  assert(isVin(vin) && isFieldName(field), 'a signal has a bad VIN or field');
  assert(Number.isSafeInteger(ts) && ts >= EARLIEST && ts <= NOW + HOUR, 'a signal has a bad time');
  assertStorable(value);
  return true;
}

/** Reads a source to its end, and says whether it gave any signal or geofence. */
export async function checkSource(reader: SourceReader): Promise<boolean> {
  let taken = false;
  for (;;) {
    const next = await reader.next();
    if (next.done) {
      const { finish: _, warnings: __, ...carried } = next.value;
      // Names and labels are made printable when they are stored.
      assertStorable(carried, 'value', false);
      return taken || Boolean(carried.geofences?.length);
    }
    const { signals, refusals, progress } = next.value;
    assert(signals.length + refusals.length <= LARGEST_BATCH, 'a batch is too large');
    assert(progress >= 0 && progress <= 1, 'the progress is not a share');
    for (const signal of signals) taken = checkDecoded(signal);
    for (const { reason } of refusals) assertReason(reason);
  }
}

/** Turns the clear refusal of a whole file into `false`. */
export function refused(error: unknown): false {
  if (!(error instanceof OperatorError) || ENGINE_MESSAGE.test(error.message)) throw error;
  assertReason(error.message);
  return false;
}
