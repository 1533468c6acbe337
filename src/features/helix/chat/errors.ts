import { defineError } from '../../../domain/errors.js';

export const proposalExpired = defineError('PROPOSAL_EXPIRED', 409, 'The proposal has expired. Ask again.');
export const proposalSettled = defineError(
  'PROPOSAL_SETTLED',
  409,
  'The proposal was already confirmed or rejected.',
);
export const alreadyAsked = defineError(
  'CHAT_ALREADY_ASKED',
  409,
  'This question was already asked. To ask it again, send a new request_id.',
);
export const vehicleGone = defineError(
  'CHAT_VEHICLE_DELETED',
  409,
  'A vehicle that the answer drew on was deleted meanwhile.',
);
