import { defineError } from '../../../domain/errors.js';

export const noProvider = defineError('OIDC_NOT_CONFIGURED', 409, 'No sign-in provider is set up.');
export const providerUnusable = defineError(
  'OIDC_PROVIDER_UNUSABLE',
  502,
  'The sign-in provider cannot be reached, or its answer cannot be trusted.',
);
export const clientRefused = defineError(
  'OIDC_CLIENT_REFUSED',
  502,
  "The sign-in provider does not accept Voltrail's client ID and secret.",
);
export const signInDenied = defineError(
  'OIDC_DENIED',
  403,
  'The sign-in was cancelled or refused at the provider.',
);
export const staleAttempt = defineError(
  'OIDC_STATE_INVALID',
  400,
  'This sign-in was begun in another browser, was finished already, or took too long. Start again.',
);
export const notLinked = defineError(
  'OIDC_NOT_LINKED',
  403,
  'No user has linked this account at the provider. Sign in another way and link it, or ask for an invitation.',
);
export const alreadyLinked = defineError(
  'OIDC_ALREADY_LINKED',
  409,
  'This account at the provider is linked to a user already, or you have linked another.',
);
