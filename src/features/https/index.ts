import { OperatorError } from '../../domain/errors.js';
import { SECOND } from '../../domain/time.js';
import { resync } from '../../platform/bus/index.js';
import { authMode } from '../../platform/config/index.js';
import type { Module } from '../module.js';
import * as entities from './entities.js';
import { watchExpiry } from './expiry.js';
import { Https } from './https.js';
import { keepCertificate } from './keep.js';
import type { Needs } from './needs.js';
import { certificateIssued, orderWanted } from './orders.js';
import { httpsRouter } from './router.js';

export type { OpenPort, PortOpener } from './ports.js';
export { HttpsStatus } from './schema.js';
export { type Address, servedDomain } from './settings.js';

export interface HttpsServices {
  https: Https;
}

export function https(needs: Needs): Module<HttpsServices> {
  const { config, storedConfig, bus, log } = needs;
  const service = new Https(needs);
  const noteExpiry = watchExpiry(needs);
  storedConfig.onChange(async () => {
    await service.ports.sync();
    if (config.HTTPS_ENABLED) bus.publish(orderWanted);
  });
  return {
    services: { https: service },
    entities,
    keepLive: keepCertificate(config),
    routers: { https: httpsRouter(service) },
    recurring: [
      {
        name: 'https-ports',
        every: 15 * SECOND,
        wakeOn: [certificateIssued, resync],
        run: () => service.ports.sync().then(noteExpiry),
      },
      {
        name: 'https-certificate',
        every: 15 * SECOND,
        wakeOn: [orderWanted],
        run: (stopping) => service.orders.orderIfDue(stopping),
      },
    ],
    async start() {
      if (!config.HTTPS_ENABLED || authMode(config) !== 'open') return;
      if (storedConfig.isFromEnvironment('HTTPS_ENABLED'))
        throw new OperatorError(
          'HTTPS_ENABLED needs sign-in: in open mode it would open your cars to the whole internet. Set AUTH_MODE=login.',
        );
      log.warn('Built-in HTTPS stays off until sign-in is on');
    },
  };
}
