import { HOUR, MINUTE, SECOND } from '../../domain/time.js';
import { restored } from '../../platform/bus/index.js';
import { groupChanged } from '../accounts/index.js';
import type { Module } from '../module.js';
import { beforeVehicleDeleted } from '../vehicles/index.js';
import { Commands } from './commands/commands.js';
import { abandonPendingCommands } from './commands/history.js';
import { commandsRouter } from './commands/router.js';
import { doctorRouter } from './doctor/router.js';
import * as entities from './entities.js';
import { authRouter } from './link/auth-router.js';
import { keepLinks } from './link/keep.js';
import { TeslaLink } from './link/tesla-link.js';
import { linkedVehiclesRouter } from './link/vehicles-router.js';
import type { Needs } from './needs.js';
import { keysChanged, prepareKeys, reviewRestoredKeys } from './partner/custody.js';
import { Pairings } from './partner/pairings.js';
import { partnerRouter } from './partner/router.js';
import { Poller } from './polling/poller.js';
import { pollingRouter } from './polling/router.js';
import { relayRouter } from './relay/router.js';
import { relayStreams } from './relay/streams.js';
import { streamErrorsRouter } from './streaming/errors-router.js';
import { certificateChanged, Listener, streamAddressChanged } from './streaming/listener.js';
import { streamingRouter } from './streaming/router.js';
import { Streaming } from './streaming/streaming.js';
import { FLUSH_INTERVAL } from './usage/meter.js';
import { apiLogsRouter, apiUsageRouter } from './usage/router.js';
import { Usage } from './usage/usage.js';

export { keyReused, mayHaveRun } from './commands/errors.js';
export { describeCommands, IdOrVin, idempotencyKeyOf } from './commands/router.js';
export { type CommandReply, IdempotencyKey } from './commands/schema.js';
export { variantsByCommand } from './commands/variants.js';
export { diagnose } from './doctor/diagnose.js';
export * from './entities.js';
export { LinkStatus } from './link/schema.js';
export { syncVehicles } from './link/sync.js';
export type { CallOptions } from './link/transport.js';
export { knownDomain, pairingUrl, registerPartner } from './partner/account.js';
export { keysChanged } from './partner/custody.js';
export { generateKey, localKey, noPublicKey, PUBLIC_KEY_PATHS, pemOf, signingKey } from './partner/keys.js';
export { PairingState } from './partner/schema.js';
export { hasOwnCertificate } from './streaming/certificate-files.js';
export { DEFAULT_FIELDS, estimateCost } from './streaming/fields.js';
export { PORT_PROBLEMS } from './streaming/listener.js';
export type { StreamStatus } from './streaming/schema.js';
export { PRICES } from './usage/bill.js';

export interface Connection {
  tesla: TeslaLink;
  usage: Usage;
  poller: Poller;
  streaming: Streaming;
  streamListener: Listener;
  pairings: Pairings;
  commands: Commands;
}

export function connection(needs: Needs): Module<Connection> {
  const usage = new Usage(needs);
  const tesla = new TeslaLink({ ...needs, usage });
  const linked = { ...needs, usage, tesla };
  const poller = new Poller(linked);
  const streaming = new Streaming(linked);
  const listener = new Listener(needs);
  const commands = new Commands(linked);
  const pairings = new Pairings({ ...linked, streaming });
  needs.storedConfig.onChange((changed) => {
    if (changed.has('FLEET_TELEMETRY_HOST') || changed.has('FLEET_TELEMETRY_LISTEN'))
      needs.bus.publish(streamAddressChanged);
  });
  return {
    services: { tesla, usage, poller, streaming, streamListener: listener, pairings, commands },
    entities,
    keepLive: keepLinks,
    routers: {
      auth: authRouter(needs, tesla, streaming),
      relay: relayRouter(linked),
      linkedVehicles: linkedVehiclesRouter({ ...linked, poller, commands }),
      partner: partnerRouter(linked),
      streaming: streamingRouter({ ...needs, streaming }),
      streamErrors: streamErrorsRouter(linked),
      doctor: doctorRouter({ ...linked, streaming }),
      polling: pollingRouter(poller),
      commands: commandsRouter({ ...linked, commands }),
      apiUsage: apiUsageRouter(linked),
      apiLogs: apiLogsRouter(linked),
    },
    hooks: [beforeVehicleDeleted.with((id) => streaming.withdraw(id))],
    recurring: [
      needs.config.POLL_ENABLED && {
        name: 'polling',
        every: 5 * SECOND,
        exclusive: true,
        run: (stop) => poller.tick(stop),
      },
      {
        name: 'stream-configs',
        every: 15 * MINUTE,
        exclusive: true,
        wakeOn: [groupChanged, certificateChanged],
        run: (stop) => streaming.reconcile(stop),
      },
      { name: 'stream-pairing', every: MINUTE, exclusive: true, run: () => pairings.checkAwaited() },
      {
        name: 'stream-certificate',
        every: MINUTE,
        wakeOn: [restored, keysChanged, streamAddressChanged],
        run: () => listener.refresh(),
      },
      relayStreams(linked),
      { name: 'token-refresh', every: MINUTE, exclusive: true, run: () => tesla.links.refreshDue() },
      { name: 'api-usage', every: FLUSH_INTERVAL, run: () => usage.flush() },
      { name: 'api-log-retention', every: HOUR, exclusive: true, run: () => usage.pruneCalls() },
    ],
    prepare: (serving) => prepareKeys(needs, serving),
    start: () => listener.start(),
    settleRestored: abandonPendingCommands,
    reviewRestored: (tx) => reviewRestoredKeys({ ...needs, db: tx }),
    async stop() {
      // First, so that the last frames are counted.
      await needs.carStream.stop();
      await usage.flush().catch((err) => needs.log.error({ err }, 'The last API usage was not saved'));
    },
  };
}
