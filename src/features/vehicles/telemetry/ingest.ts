import { z } from 'zod';
import { decodeSignal, isObject, Refusal, type Signal } from '../../../domain/signals/index.js';
import type { Micros } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { appendIsolating, type DeadLetter, isOwnFault, refusalOf } from '../../../signals/index.js';
import type { Needs } from '../needs.js';

export const IngestReceipt = z
  .object({
    accepted: z.int32(),
    duplicates: z.int32(),
    rejected: z.array(
      z.object({ index: z.int32(), reason: z.string() }).meta({
        id: 'RejectedSignal',
        description: 'A signal that was refused, by its index in the request',
      }),
    ),
  })
  .meta({
    id: 'IngestReceipt',
    description: 'How many signals were stored or known already, and which were refused',
  });
type IngestReceipt = z.infer<typeof IngestReceipt>;

function decode(entry: unknown, now: Micros): Signal | Refusal {
  if (!isObject(entry))
    return new Refusal('malformed', 'A signal is an object with vin, field, value and ts.');
  return decodeSignal(entry, now);
}

function asPayload(entry: unknown): Buffer {
  try {
    return Buffer.from(JSON.stringify(entry) ?? '');
  } catch {
    return Buffer.from('(nested too deeply to be kept)');
  }
}

const OUT_OF_REACH = 'The API key may not send signals for this vehicle.';

/** One bad signal never fails the others: it is named in the receipt and kept as a dead letter. */
export async function ingest(
  { intake, registry, clock }: Needs<'intake' | 'registry' | 'clock'>,
  { key, vehicleIds }: Caller,
  entries: unknown[],
): Promise<IngestReceipt> {
  const allowed = key?.vehicleIds && [...(vehicleIds ?? [])].map((id) => registry.vinOf(id));
  const vins = allowed && new Set<unknown>(await Promise.all(allowed));
  const now = clock.now();
  const decoded: { index: number; signal: Signal }[] = [];
  const letters: DeadLetter[] = [];
  const receipt: IngestReceipt = { accepted: 0, duplicates: 0, rejected: [] };
  const { rejected } = receipt;
  const refuse = (index: number, refusal: Refusal): void => {
    rejected.push({ index, reason: refusal.reason });
    letters.push({ refusal, topic: 'http', payload: asPayload(entries[index]) });
  };
  entries.forEach((entry, index) => {
    if (vins && !(isObject(entry) && vins.has(entry.vin))) {
      rejected.push({ index, reason: OUT_OF_REACH });
      return;
    }
    const signal = decode(entry, now);
    if (signal instanceof Refusal) refuse(index, signal);
    else decoded.push({ index, signal });
  });

  await appendIsolating(
    decoded,
    async (part) => {
      const signals = part.map(({ signal }) => signal);
      const { accepted, duplicates, dropped } = await intake.append(signals, 'stream');
      receipt.accepted += accepted;
      receipt.duplicates += duplicates;
      for (const position of dropped)
        rejected.push({ index: part[position]?.index as number, reason: 'This vehicle was deleted.' });
    },
    ({ index, signal }, error) => {
      // In doubt the request fails, and its sender keeps the signals.
      if (!isOwnFault(error)) throw error;
      refuse(index, refusalOf(signal, error));
    },
  );
  await intake.storeDeadLetters(letters);
  rejected.sort((a, b) => a.index - b.index);
  return receipt;
}
