import { setTimeout as delay } from 'node:timers/promises';
import { authMode, publicOrigin } from '../../platform/config/index.js';
import { readInstall } from '../../platform/install.js';
import type { Caller } from '../../platform/procedure/index.js';
import { administersInstall } from '../accounts/index.js';
import type { LinkStatus } from '../connection/index.js';
import { describeApplication } from './application.js';
import { describeCars, describeStreaming } from './cars.js';
import type { Needs } from './needs.js';
import type { Facts, Install, SetupStatus } from './schema.js';
import { describeKeys } from './sealing-key.js';
import { offerOnly, stepsOf } from './steps.js';

/** A slow Tesla must not hold up the page. Its answer shows at the next look. */
const PATIENCE_MS = 3_000;

async function describeInstall(needs: Needs): Promise<Install> {
  const { config, https } = needs;
  const application = await describeApplication(needs);
  const { state } = await https.status();
  return {
    open: authMode(config) === 'open',
    public_url: publicOrigin(config),
    domain_ready:
      state === 'no_domain' ? application.domain !== null : ['ready', 'own_proxy'].includes(state),
    application,
    keys: await describeKeys(needs),
  };
}

/** A link that exists says more than the choice that led to it. */
async function wayOf({ db, config }: Needs, link: LinkStatus, isAdmin: boolean): Promise<Facts['way']> {
  if (link.relay) return 'relay';
  if (link.authenticated || !isAdmin) return 'own';
  return (await readInstall(db)).setup_way ?? (config.VENDOR_CLIENT_ID ? 'own' : null);
}

export async function statusFor(needs: Needs, caller: Caller): Promise<SetupStatus> {
  const { tesla, settings, pairings, storedConfig, log } = needs;
  const isAdmin = administersInstall(caller);
  const [link, { suspended }] = [await tesla.status(caller.userId), await settings.install()];
  if (link.authenticated && !link.relay && !suspended)
    await Promise.race([
      pairings.watch(caller.userId).catch((err: unknown) => log.error({ err }, 'Pairing was not checked')),
      delay(PATIENCE_MS, null, { ref: false }),
    ]);
  const facts: Facts = {
    way: await wayOf(needs, link, isAdmin),
    suspended,
    install: isAdmin ? await describeInstall(needs) : null,
    link,
    ...(await describeCars(needs, caller, link)),
    streaming: await describeStreaming(needs),
  };
  const steps = stepsOf(facts, storedConfig.isFromEnvironment('AUTH_MODE'));
  const { setup_way, partner_domain } = await readInstall(needs.db);
  return { steps: setup_way ? steps : offerOnly(steps, facts, partner_domain !== null), ...facts };
}
