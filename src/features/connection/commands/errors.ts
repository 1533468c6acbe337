import { type AppError, defineError } from '../../../domain/errors.js';

export const commandRefused = defineError('COMMAND_REFUSED', 409, 'The car refused the command.');
export const wrongFirmware = defineError(
  'COMMAND_NOT_IN_FIRMWARE',
  409,
  "The car's software lacks this command.",
);
export const outcomeUnknown = defineError(
  'COMMAND_OUTCOME_UNKNOWN',
  502,
  'No clear answer came, so the command may have run. Check the car before sending it again.',
);
export const inProgress = defineError(
  'COMMAND_IN_PROGRESS',
  409,
  'A command with this idempotency key is still being sent. Ask again shortly.',
);
export const keyReused = defineError(
  'IDEMPOTENCY_KEY_REUSED',
  422,
  'This idempotency key was used for another vehicle, command or parameters.',
);
export const signingRequired = defineError(
  'SIGNED_COMMANDS_REQUIRED',
  502,
  'This vehicle requires signed commands.',
);
export const noSigningKey = (cause: AppError): AppError =>
  signingRequired(
    `This vehicle requires signed commands, and there is no private key to sign with and no VEHICLE_COMMAND_PROXY_URL. ${cause.message}`,
  );
export const signingUnsupported = defineError(
  'SIGNED_COMMANDS_UNSUPPORTED',
  502,
  'Tesla says that this vehicle takes no signed commands.',
);
export const commandRejected = defineError(
  'COMMAND_REJECTED',
  409,
  'The car did not accept the signed command.',
);
export const carBusy = defineError(
  'VEHICLE_BUSY',
  409,
  'Earlier commands to this car took too long, so this one was not sent.',
);
export const keyNotPaired = defineError(
  'VEHICLE_KEY_NOT_PAIRED',
  409,
  "The application's key is not paired with this vehicle. Open the pairing link on the owner's phone.",
);

/** Whether a command that failed may have reached the car all the same. */
export function mayHaveRun({ details }: { details?: unknown }): boolean {
  return Boolean((details as { may_have_run?: boolean } | undefined)?.may_have_run);
}
