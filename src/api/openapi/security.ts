import type { oas31 } from 'zod-openapi';
import type { ProcedureMeta } from '../../platform/procedure/index.js';

export const SECURITY_SCHEMES = {
  apiKey: {
    type: 'http',
    scheme: 'bearer',
    description: 'An API key. Each operation names the scope that the key must have. Open mode needs none.',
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
  return credential ? [{ forwardAuth: [] }] : [{ apiKey: [access.action] }, { forwardAuth: [] }];
}
