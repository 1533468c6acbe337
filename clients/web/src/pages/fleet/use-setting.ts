import { useDebouncedCallback } from '@mantine/hooks';
import { useState } from 'react';
import type { FormValues } from '../../kit';
import { numberOf } from './readings';
import type { Remote } from './remote';

/** Each command is billed, so several taps or key presses make one. */
const SETTLE_MS = 900;

/** A number that the owner adjusts, and that goes to the car once they have settled on it. */
export function useSetting(
  remote: Remote,
  field: string,
  command: string,
  paramsFor: (value: number) => FormValues,
) {
  const [draft, setDraft] = useState<number | null>(null);
  const sending = remote.pending.get(field);
  const known = typeof sending === 'number' ? sending : numberOf(remote.live, field);
  const commit = useDebouncedCallback(
    (value: number) => {
      setDraft(null);
      if (value !== known) void remote.send({ name: command }, paramsFor(value));
    },
    { delay: SETTLE_MS, flushOnUnmount: true },
  );
  return {
    value: draft ?? known,
    isPending: sending !== undefined,
    /** Shows a value without sending it. Null goes back to the car's. */
    preview(value: number | null): void {
      commit.cancel();
      setDraft(value);
    },
    set(value: number): void {
      setDraft(value);
      commit(value);
    },
  };
}
