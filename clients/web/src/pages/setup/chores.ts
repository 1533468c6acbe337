import type { SetupStatus } from '@voltrail/client';
import { useEffect, useRef } from 'react';
import { useAction } from '../../kit';

/** Tesla fetches the key while the call waits, and a sync may register and try again. */
const TIMEOUT_MS = 120_000;

/** Once each time that it becomes due. A failure stays on the page, with a button to try again. */
function useWhen(due: boolean, act: (input: Record<string, never>) => void): void {
  const acted = useRef(false);
  useEffect(() => {
    if (due && !acted.current) act({});
    acted.current = due;
  }, [due, act]);
}

/** What needs no step of its own: the key with its registration, and finding the cars. */
export function useChores(status: SetupStatus, justLinked: boolean) {
  const { install, link, steps, suspended, account_cars } = status;
  const register = useAction('setup.register', { quiet: true, timeoutMs: TIMEOUT_MS });
  const findCars = useAction('setup.findCars', { quiet: true, timeoutMs: TIMEOUT_MS });
  const atApplication = steps.find(({ state }) => state !== 'done')?.name === 'application';
  const hasCredentials = Boolean(install?.application.client_id && install.application.has_secret);
  // An install whose cars work is not registered anew by a mere look at this page.
  const isUntried = register.isIdle && account_cars === 0;
  useWhen(!suspended && atApplication && hasCredentials && isUntried, register.mutate);
  useWhen(!suspended && link.authenticated && (justLinked || account_cars === 0), findCars.mutate);
  return { register, findCars };
}

export type Chores = ReturnType<typeof useChores>;
