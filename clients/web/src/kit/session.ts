import type { QueryClient } from '@tanstack/react-query';
import { VoltrailError } from '@voltrail/client';

export function namesNobody(error: unknown): boolean {
  return error instanceof VoltrailError && error.code === 'MISSING_IDENTITY';
}

/** A refused call may be older than the cookie, so the server is asked once more who this is. */
export function doubtSession(queries: QueryClient, error: unknown): void {
  if (namesNobody(error))
    void queries.invalidateQueries({ queryKey: ['users.me'] }, { cancelRefetch: false });
}
