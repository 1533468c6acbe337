import { type AppError, defineError } from '../../../domain/errors.js';
import { errorTextOf, type TeslaReply, teslaLinkExpired } from '../../../tesla/index.js';
import { RELAYS } from './relays.js';
import type { Relay } from './schema.js';

export const relayTokenInvalid = defineError(
  'RELAY_TOKEN_INVALID',
  400,
  'The relay does not know this token.',
);
export const relayAccountBlocked = defineError(
  'RELAY_ACCOUNT_BLOCKED',
  502,
  'The account at the relay needs a subscription, credits or a new sign-in with Tesla.',
);
export const notThroughRelay = defineError(
  'NOT_THROUGH_RELAY',
  409,
  'The account is linked through a relay, which signs commands and sets up streaming by itself.',
);
export const alreadyLinked = defineError(
  'VENDOR_ALREADY_LINKED',
  409,
  "Your Tesla account is linked through this server's own application. Disconnect it before you link a relay.",
);

/** Teslemetry's words and Tessie's. Any other 401 is about the Tesla account or the car behind the relay. */
const UNKNOWN_TOKEN = /^(invalid_token|Invalid access token)/;

const REMEDIES: Record<string, string> = {
  login_required: 'Sign in with Tesla again there.',
  subscription_required: 'The account needs a subscription there.',
  vehicle_subscription_required: 'This car needs a subscription there.',
  insufficient_credits: 'The account has run out of credits there.',
};

export function isUnknownToken(reply: TeslaReply): boolean {
  return reply.status === 401 && UNKNOWN_TOKEN.test(errorTextOf(reply));
}

export function relayLinkExpired(relay: Relay): AppError {
  const { name } = RELAYS[relay];
  return teslaLinkExpired(`${name} no longer accepts the stored token. Link a new one on the Set-up page.`);
}

/** What only the owner can mend, in their account at the relay. Null for a reply that reads as Tesla's. */
export function accountFault(relay: Relay, reply: TeslaReply): AppError | null {
  const said = errorTextOf(reply);
  const remedy = Object.entries(REMEDIES).find(([word]) => said.startsWith(word))?.[1];
  if (reply.status !== 402 && !(reply.status === 401 && remedy)) return null;
  return relayAccountBlocked(`${RELAYS[relay].name} refused the call. ${remedy ?? 'It asks for payment.'}`, {
    details: { vendor_status: reply.status, vendor_error: said || null },
  });
}
