import type { oas31 } from 'zod-openapi';
import { SESSION_COOKIE } from '../../features/accounts/index.js';
import type { ProcedureMeta } from '../../platform/procedure/index.js';

export const SECURITY_SCHEMES = {
  apiKey: {
    type: 'http',
    scheme: 'bearer',
    description: 'An API key. Each operation names the scope that the key must have. Open mode needs none.',
  },
  session: {
    type: 'apiKey',
    in: 'cookie',
    name: SESSION_COOKIE,
    description:
      'With `AUTH_MODE=login`. `POST /auth/sign-in` sets it. Over HTTPS its name starts with `__Host-`.',
  },
  forwardAuth: {
    type: 'apiKey',
    in: 'header',
    name: 'X-Forwarded-User',
    description: 'Set by the login proxy, never by the client. `FORWARD_AUTH_HEADER` gives its name.',
  },
} as const;

export const SUDO_PARAMETER: oas31.ParameterObject = {
  name: 'X-Sudo-Token',
  in: 'header',
  description: 'Confirms a destructive call, for a user who is enrolled in TOTP',
  schema: { type: 'string' },
};

/** The ways to be identified, of which one is enough. */
export function securityOf({
  access,
  credential,
}: Pick<ProcedureMeta, 'access' | 'credential'>): oas31.SecurityRequirementObject[] {
  if (access.who === 'anyone') return [];
  const people: oas31.SecurityRequirementObject[] = [{ forwardAuth: [] }, { session: [] }];
  return credential ? people : [{ apiKey: [access.action] }, ...people];
}
