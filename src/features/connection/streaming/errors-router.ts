import { z } from 'zod';
import {
  type Caller,
  can,
  type Procedures,
  procedureWith,
  visibleVehicleIds,
} from '../../../platform/procedure/index.js';
import { VehicleEntity } from '../../../signals/index.js';
import { memberOf, responseOf, teslaFailed } from '../../../tesla/index.js';
import { knownDomain, type PartnerNeeds } from '../partner/account.js';
import { notThroughRelay } from '../relay/errors.js';

const procedure = procedureWith({ tag: 'Streaming', errors: [409, 500, 502, 503], access: can.read() });
const text = z.string().nullable().default(null);

const StreamError = z
  .object({ vin: z.string(), name: text, error: text, error_name: text, created_at: text })
  .meta({ id: 'StreamError', description: "An error that Tesla recorded for a car's stream" });

/** Tesla reports on the whole application, so other users' cars are taken out. */
async function fetchVisible<Item extends string | { vin: string }>(
  needs: PartnerNeeds,
  caller: Caller,
  name: string,
  item: z.ZodType<Item>,
): Promise<Item[]> {
  if (!needs.config.VENDOR_CLIENT_ID && (await needs.tesla.links.find(caller.userId))?.relay)
    throw notThroughRelay('Tesla reports these errors to the relay, and not to this server.');
  const domain = await knownDomain(needs);
  const path = `/partner_accounts/${name}${domain ? `?domain=${domain}` : ''}`;
  const response = responseOf(await needs.tesla.asPartner({ method: 'GET', path, actorId: caller.userId }));
  const { data } = z.array(item).safeParse(memberOf(response, name) ?? []);
  if (!data) throw teslaFailed("Tesla's answer is not a list of telemetry errors.");
  const ids = visibleVehicleIds(caller);
  if (!ids) return data;
  const rows = await needs.db.em().find(VehicleEntity, ids);
  const vins = new Set(rows.map(({ vin }) => vin));
  return data.filter((one) => vins.has(typeof one === 'string' ? one : one.vin));
}

export const streamErrorsRouter = (needs: PartnerNeeds): Procedures => ({
  list: procedure({
    summary: 'List the errors that your cars met while streaming',
    route: 'GET /vendor/fleet-telemetry/errors',
    aliases: ['GET /tesla/fleet-telemetry/errors'],
  })
    .output(z.array(StreamError))
    .query(({ ctx }) => fetchVisible(needs, ctx.caller, 'fleet_telemetry_errors', StreamError)),

  vins: procedure({
    summary: 'List the VINs that report streaming errors',
    route: 'GET /vendor/fleet-telemetry/error-vins',
    aliases: ['GET /tesla/fleet-telemetry/error-vins'],
  })
    .output(z.array(z.string()))
    .query(({ ctx }) => fetchVisible(needs, ctx.caller, 'fleet_telemetry_error_vins', z.string())),
});
