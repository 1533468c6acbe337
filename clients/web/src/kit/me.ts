import type { Me } from '@voltrail/client';
import { useApi } from './queries';

/** Who is using the app, with their role and the install's mode. Undefined until the server has answered. */
export function useMe(): Me | undefined {
  return useApi('users.me').data;
}
