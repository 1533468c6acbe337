import { codeOf } from '../../domain/errors.js';
import type { Config } from '../../platform/config/index.js';
import type { Caller } from '../../platform/procedure/index.js';
import type { ConfigChanges } from '../../platform/stored-config.js';
import { administersInstall } from '../accounts/index.js';
import {
  DEFAULT_FIELDS,
  estimateCost,
  hasOwnCertificate,
  type LinkStatus,
  pairingUrl,
  type StreamStatus,
  syncVehicles,
} from '../connection/index.js';
import { describeApplication, domainOf, register } from './application.js';
import { noDomain, streamingIsOff } from './errors.js';
import type { Needs } from './needs.js';
import type { Car, Facts, Streaming } from './schema.js';

/** The first region may refuse the call before it names the account's, which then refuses it too. */
const MOST_REGISTRATIONS = 2;

function streamOf({ state, checked_at, waits_for_pairing }: StreamStatus): Car['stream'] {
  if (waits_for_pairing) return 'waits_for_pairing';
  if (state === 'off') return checked_at ? 'stopped' : 'not_asked';
  if (state === 'skipped') return 'unable';
  return state === 'active' || state === 'pending' ? 'on' : 'interrupted';
}

export async function describeCars(
  needs: Needs,
  caller: Caller,
  { relay }: LinkStatus,
): Promise<Pick<Facts, 'account_cars' | 'cars'>> {
  const { pairings, directory, streaming, usage, live } = needs;
  const found = await pairings.carsOf(caller.userId);
  const known = new Map(found.map((car) => [car.vehicleId, car]));
  const domain = relay ? null : await domainOf(needs);
  const streamed = found.length > 0 ? await usage.streamedSince(0) : null;
  const cars: Car[] = [];
  for (const status of await streaming.statuses([...known.keys()])) {
    const { vehicle_id, vin } = status;
    if (!(await directory.may(caller, vehicle_id, 'owner'))) continue;
    const stream = streamOf(status);
    // The stream tells too, which counts where Tesla cannot be asked, as while calls are suspended.
    const told = known.get(vehicle_id)?.pairing ?? (stream === 'on' ? 'paired' : null);
    const pairing = stream === 'waits_for_pairing' ? 'unpaired' : told;
    cars.push({
      vehicle_id,
      vin,
      name: known.get(vehicle_id)?.name ?? null,
      pairing: relay ? null : pairing,
      pairing_url: domain && pairingUrl(domain, vin),
      stream,
      reason: stream === 'unable' ? status.message : null,
      heard: streamed?.has(vehicle_id) || (relay !== null && (await live.of(vehicle_id)).size > 0),
    });
  }
  return { account_cars: found.length, cars };
}

/** Syncs the account. Where its region does not know the application yet, that is registered there first. */
export async function findCars(needs: Needs, caller: Caller, revive: boolean): Promise<void> {
  for (let registrations = 0; ; registrations++) {
    try {
      await syncVehicles(needs, caller.userId, { revive });
      return;
    } catch (error) {
      if (codeOf(error) !== 'VENDOR_PARTNER_NOT_REGISTERED' || registrations === MOST_REGISTRATIONS)
        throw error;
      // This only carries to another region what an admin has registered.
      if (!(await describeApplication(needs)).registered) throw error;
      await register(needs, caller.userId);
    }
  }
}

/** A chain with no certificate of our own is that of Tesla's telemetry server, which takes the stream. */
const isTakenElsewhere = (config: Config): boolean =>
  Boolean(config.FLEET_TELEMETRY_CA_FILE) && !hasOwnCertificate(config);

const hasAddress = (config: Config): boolean =>
  Boolean(config.FLEET_TELEMETRY_HOST && (config.FLEET_TELEMETRY_LISTEN || isTakenElsewhere(config)));

async function streamHost(needs: Needs): Promise<string | null> {
  const { FLEET_TELEMETRY_HOST, PUBLIC_DOMAIN } = needs.config;
  return FLEET_TELEMETRY_HOST ?? PUBLIC_DOMAIN ?? (await domainOf(needs));
}

export async function describeStreaming(needs: Needs): Promise<Streaming> {
  const { config, storedConfig, streamListener } = needs;
  return {
    ready: hasAddress(config),
    host: await streamHost(needs),
    port: config.FLEET_TELEMETRY_PORT,
    port_problem: streamListener.problem,
    from_environment:
      storedConfig.isFromEnvironment('FLEET_TELEMETRY_HOST') ||
      storedConfig.isFromEnvironment('FLEET_TELEMETRY_LISTEN'),
    usd_per_car: estimateCost(DEFAULT_FIELDS).usd_per_month,
  };
}

async function storeAddress(needs: Needs): Promise<void> {
  const { config, storedConfig } = needs;
  const host = await streamHost(needs);
  if (!host) throw noDomain();
  const changes: ConfigChanges = {};
  if (!config.FLEET_TELEMETRY_HOST) changes.FLEET_TELEMETRY_HOST = host;
  if (!config.FLEET_TELEMETRY_LISTEN && !isTakenElsewhere(config))
    changes.FLEET_TELEMETRY_LISTEN = `0.0.0.0:${config.FLEET_TELEMETRY_PORT}`;
  await storedConfig.save(changes);
}

/** For one car, or for each of the caller's that was never asked. A car that streams keeps its fields. */
export async function startStreaming(needs: Needs, caller: Caller, only: number | undefined): Promise<void> {
  const { config, tesla, streaming, streamListener } = needs;
  if (!hasAddress(config)) {
    if (!administersInstall(caller)) throw streamingIsOff();
    await storeAddress(needs);
  }
  await streamListener.tryToOpen();
  const link = await tesla.status(caller.userId);
  if (link.relay) return;
  for (const { vehicle_id, stream } of (await describeCars(needs, caller, link)).cars) {
    const isMeant = only
      ? vehicle_id === only && ['not_asked', 'stopped'].includes(stream)
      : stream === 'not_asked';
    if (isMeant) await streaming.configureVehicle(vehicle_id, {});
  }
}
