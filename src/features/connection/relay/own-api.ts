import { z } from 'zod';
import type { Config } from '../../../platform/config/index.js';
import { errorTextOf, exchange, type TeslaReply, teslaFailed } from '../../../tesla/index.js';
import { accountFault, isUnknownToken, relayTokenInvalid } from './errors.js';
import { RELAYS } from './relays.js';
import type { Relay } from './schema.js';

// The routes that a relay has beside the Fleet API's.

export interface RelayAccess {
  relay: Relay;
  token: string;
}

const Granted = z.object({ scopes: z.array(z.string().regex(/^[\w:.-]{1,64}$/)) });

export function askRelay(
  config: Config,
  { relay, token }: RelayAccess,
  { method, path, body }: { method: 'GET' | 'PATCH'; path: string; body?: object },
): Promise<TeslaReply> {
  return exchange({
    method,
    url: new URL(path, RELAYS[relay].baseUrl(config)),
    headers: { authorization: `Bearer ${token}`, ...(body && { 'content-type': 'application/json' }) },
    body: body && JSON.stringify(body),
    timeoutSeconds: config.VENDOR_TIMEOUT_S,
  });
}

/** What a reply that is not the expected one means. */
export function failureOf({ relay, token }: RelayAccess, reply: TeslaReply): Error {
  const { name } = RELAYS[relay];
  if (isUnknownToken(reply))
    return relayTokenInvalid(`${name} does not know this token. Copy it again from your ${name} account.`);
  const said = errorTextOf(reply).replaceAll(token, '[token]');
  return (
    accountFault(relay, reply) ??
    teslaFailed(`${name} answered ${reply.status}${said ? `: ${said}` : ' with nothing readable'}.`)
  );
}

/** Proves the token, and gives the scopes that the relay holds. */
export async function checkToken(config: Config, access: RelayAccess): Promise<string[]> {
  const reply = await askRelay(config, access, { method: 'GET', path: RELAYS[access.relay].scopesPath });
  const { data } = Granted.safeParse(reply.body);
  if (reply.status !== 200 || !data) throw failureOf(access, reply);
  return data.scopes;
}
