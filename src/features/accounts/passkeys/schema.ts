import { z } from 'zod';
import {
  defineResource,
  Id,
  JsonValue,
  type Resource,
  Timestamp,
} from '../../../platform/procedure/index.js';

export const passkey: Resource = defineResource({ name: 'passkey', owner: 'user' });

export const PasskeyName = z.string().trim().min(1).max(100);

export const Passkey = z
  .object({
    id: Id,
    name: z.string(),
    host: z.string().describe('The host name at which it works'),
    created_at: Timestamp,
    last_used_at: Timestamp.nullable(),
  })
  .meta({ id: 'Passkey', description: 'A passkey with which you can sign in' });
export type Passkey = z.infer<typeof Passkey>;

export const PasskeyChallenge = z
  .object({ options: JsonValue.describe("For the browser, in WebAuthn's JSON form") })
  .meta({ id: 'PasskeyChallenge', description: "The options to hand to the browser's WebAuthn call" });

export const Credential = JsonValue.describe(
  "The browser's answer, as `PublicKeyCredential.toJSON()` gives it",
);

const Encoded = z.base64url().max(16_384);

const answerWith = <Shape extends z.ZodRawShape>(response: Shape) =>
  z
    .object({
      id: Encoded.max(1364),
      rawId: Encoded,
      type: z.literal('public-key'),
      response: z.object(response),
    })
    .transform((answer) => ({ ...answer, clientExtensionResults: {} }));

// The parts of those answers that are checked.
export const Attestation = answerWith({ clientDataJSON: Encoded, attestationObject: Encoded });
export const Assertion = answerWith({
  clientDataJSON: Encoded,
  authenticatorData: Encoded,
  signature: Encoded,
});
