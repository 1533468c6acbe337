import { z } from 'zod';
import { Timestamp } from '../../../platform/procedure/index.js';
import { Relay, RelayStream } from '../relay/schema.js';

export const LinkStatus = z
  .object({
    authenticated: z.boolean(),
    state: z
      .enum(['not_configured', 'not_linked', 'linked', 'link_again'])
      .meta({ id: 'LinkState', description: 'Whether a Tesla account is linked, or must be linked again' }),
    expires_at: Timestamp.nullable().describe('When the access token ends'),
    scopes: z.array(z.string()).nullable(),
    missing_scopes: z.array(z.string()),
    api_base_url: z.string().describe("The Fleet API of the account's region"),
    relay: Relay.nullable().describe("Null for a link through this server's own application"),
    relay_stream: RelayStream.nullable().describe("Null unless the relay's stream is being read"),
    message: z.string().describe('What to do next'),
  })
  .meta({ id: 'LinkStatus', description: 'The state of your link to a Tesla account or a relay' });
export type LinkStatus = z.infer<typeof LinkStatus>;

export const optionalText = z
  .string()
  .refine((text) => text !== '' && text !== '<invalid>' && !text.includes('\0'))
  .nullable()
  .catch(null);

const exactId = z
  .union([z.string().regex(/^\d+$/), z.int().transform(String)])
  .nullable()
  .catch(null);

export const ListedState = z.enum(['online', 'asleep', 'offline']).nullable().catch(null);

/** A vehicle as Tesla lists it. Only the VIN is certain. */
export const ListedVehicle = z.object({
  vin: z.string().regex(/^[A-Za-z0-9]{1,32}$/),
  id: exactId,
  id_s: exactId,
  display_name: optionalText,
  state: ListedState,
  in_service: z.boolean().catch(false),
});
export type ListedVehicle = z.output<typeof ListedVehicle>;
