import { messageOf } from '../domain/errors.js';
import { isConnectionFailure } from './database/failures.js';

const MOST_NAMED = 3;

export interface Round<Item> {
  /** Such as `vehicle 7`. */
  nameOf(item: Item): string;
  stopping?: AbortSignal | undefined;
}

/**
 * Works on each item in turn, so that one that fails holds up no other. Rejects at the end, naming those
 * that failed, or at once when the database is away.
 */
export async function forEachSettled<Item>(
  items: Iterable<Item>,
  { nameOf, stopping }: Round<NoInfer<Item>>,
  work: (item: Item) => Promise<unknown>,
): Promise<void> {
  const named: { name: string; error: unknown }[] = [];
  let unnamed = 0;
  for (const item of items) {
    if (stopping?.aborted) break;
    try {
      await work(item);
    } catch (error) {
      if (isConnectionFailure(error)) throw error;
      if (named.length < MOST_NAMED) named.push({ name: nameOf(item), error });
      else unnamed++;
    }
  }
  if (named.length === 0) return;
  const faults = named.map(({ name, error }) => `${name}: ${messageOf(error)}`);
  if (unnamed > 0) faults.push(`and ${unnamed} more`);
  throw new AggregateError(
    named.map(({ error }) => error),
    faults.join('; '),
  );
}

export const nameVehicle = ({ id }: { id: number }): string => `vehicle ${id}`;
