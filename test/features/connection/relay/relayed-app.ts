import { ManualClock } from '../../../support/clock.js';
import { type LinkedAppOptions, startLinkedApp } from '../../../support/tesla.js';

/** An install with no Tesla application, key, proxy or domain. The relays' URLs are the simulator's. */
export async function startRelayedApp(options: LinkedAppOptions & { clock?: ManualClock } = {}) {
  const { clock = new ManualClock('2026-03-02T08:00:00Z') } = options;
  const linked = await startLinkedApp({
    ...options,
    clock,
    linked: false,
    registered: false,
    paired: false,
    env: {
      VENDOR_CLIENT_ID: '',
      VENDOR_CLIENT_SECRET: '',
      VEHICLE_COMMAND_PROXY_URL: '',
      VEHICLE_COMMAND_PROXY_CA_FILE: '',
      RATE_LIMIT_PER_MIN: '0',
      RATE_LIMIT_COMMANDS_PER_MIN: '0',
      ...options.env,
    },
  });
  const { app, sim } = linked;

  /** Links a new account at the relay, syncs, and gives the token. */
  async function linkRelay(relay: 'teslemetry' | 'tessie', account?: { vins?: string[]; scopes?: string[] }) {
    const token = sim[relay].issueToken(account);
    for (const { status, body } of [
      await app.post('/auth/relay', { relay, token }),
      await app.post('/vehicles/sync'),
    ])
      if (status !== 200) throw new Error(`Linking gave ${status}: ${JSON.stringify(body)}`);
    return token;
  }
  return { ...linked, clock, linkRelay, status: async () => (await app.get('/auth/status')).body };
}

export type RelayedApp = Awaited<ReturnType<typeof startRelayedApp>>;
