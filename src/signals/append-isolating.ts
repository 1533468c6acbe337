import { codeOf } from '../domain/errors.js';
import { Refusal, type Signal } from '../domain/signals/types.js';
import { isDataFault, isServerFault } from '../platform/database/failures.js';
import { DamagedChunk } from './log/chunk/columns.js';

/** True when this signal cannot be stored however long one waits, though others can. */
export function isOwnFault(error: unknown): boolean {
  return error instanceof DamagedChunk || isDataFault(error);
}

export function refusalOf({ vin }: Signal, error: unknown): Refusal {
  const reason =
    error instanceof DamagedChunk
      ? error.message
      : `The database refused this signal (${codeOf(error) ?? 'the log has the cause'}).`;
  return new Refusal('invalid_value', reason, vin);
}

/**
 * Appends the items together, and halves whatever fails until the items that fail are alone.
 * Rejects at a fault of the server, and when `failedAlone` does.
 */
export async function appendIsolating<Item>(
  items: readonly Item[],
  append: (part: readonly Item[]) => Promise<void>,
  failedAlone: (item: Item, error: unknown) => void | Promise<void>,
): Promise<void> {
  if (items.length === 0) return;
  try {
    await append(items);
  } catch (error) {
    if (isServerFault(error)) throw error;
    if (items.length === 1) return failedAlone(items[0] as Item, error);
    const half = items.length >> 1;
    await appendIsolating(items.slice(0, half), append, failedAlone);
    await appendIsolating(items.slice(half), append, failedAlone);
  }
}
