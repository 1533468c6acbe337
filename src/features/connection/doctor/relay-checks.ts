import { teslaSuspended } from '../../../tesla/index.js';
import { LinkEntity } from '../entities.js';
import { CHECKS, type Check, type DoctorNeeds } from './checks.js';

/** Whether the install has no application of its own, and reaches Tesla through relays instead. */
export async function usesOnlyRelays({ config, db }: DoctorNeeds): Promise<boolean> {
  return !config.VENDOR_CLIENT_ID && (await db.em().count(LinkEntity, { relay: { $ne: null } })) > 0;
}

const NOT_NEEDED: Partial<Check> = { after: [], passed: 'Not needed with a relay.', faults: async () => [] };

const CHANGES: Record<string, Partial<Check>> = {
  settings: {
    passed: 'A relay stands in for an application.',
    faults: async ({ settings }) => ((await settings.install()).suspended ? [teslaSuspended().message] : []),
  },
  link: {},
  vehicles: {},
  streaming: {
    after: ['vehicles'],
    passed: "No relay's stream reports a problem.",
    faults: async ({ tesla }) =>
      (await tesla.links.throughRelays()).flatMap(({ relay_stream }) => relay_stream?.problem ?? []),
  },
};

/** The same names, so that whoever reads a diagnosis finds each of them. */
export const RELAY_CHECKS: Check[] = CHECKS.map((check) => ({
  ...check,
  ...(CHANGES[check.name] ?? NOT_NEEDED),
}));
