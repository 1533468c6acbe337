import { z } from 'zod';
import { decodeSignal, isObject, Refusal, type Signal } from '../../domain/signals/index.js';
import type { Micros } from '../../domain/time.js';
import type { DeadLetter, Intake } from '../../signals/index.js';

export const IngestReceipt = z
  .object({
    accepted: z.int32(),
    duplicates: z.int32(),
    rejected: z.array(z.object({ index: z.int32(), reason: z.string() }).meta({ id: 'RejectedSignal' })),
  })
  .meta({ id: 'IngestReceipt' });
type IngestReceipt = z.infer<typeof IngestReceipt>;

function decode(entry: unknown, now: Micros): Signal | Refusal {
  if (!isObject(entry))
    return new Refusal('malformed', 'A signal is an object with vin, field, value and ts.');
  return decodeSignal({ vin: entry.vin, field: entry.field, value: entry.value, ts: entry.ts }, now);
}

function asPayload(entry: unknown): Buffer {
  try {
    return Buffer.from(JSON.stringify(entry) ?? '');
  } catch {
    return Buffer.from('(nested too deeply to be kept)');
  }
}

const OUT_OF_REACH = 'The API key may not send signals for this vehicle.';

/** `vins`, when given, are the only vehicles to take. One bad signal never fails the others: it is named in the receipt and kept as a dead letter. */
export async function ingest(
  intake: Intake,
  entries: unknown[],
  now: Micros,
  vins: ReadonlySet<unknown> | null,
): Promise<IngestReceipt> {
  const signals: Signal[] = [];
  const indexes: number[] = [];
  const letters: DeadLetter[] = [];
  const rejected: IngestReceipt['rejected'] = [];
  entries.forEach((entry, index) => {
    if (vins && !(isObject(entry) && vins.has(entry.vin))) {
      rejected.push({ index, reason: OUT_OF_REACH });
      return;
    }
    const decoded = decode(entry, now);
    if (decoded instanceof Refusal) {
      rejected.push({ index, reason: decoded.reason });
      letters.push({ refusal: decoded, topic: 'http', payload: asPayload(entry) });
    } else {
      signals.push(decoded);
      indexes.push(index);
    }
  });

  const { accepted, duplicates, dropped } = await intake.append(signals, 'stream');
  await intake.bury(letters);
  for (const position of dropped) {
    rejected.push({ index: indexes[position] as number, reason: 'This vehicle was deleted.' });
  }
  return { accepted, duplicates, rejected: rejected.sort((a, b) => a.index - b.index) };
}
