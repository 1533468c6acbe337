import type { Call, Caller, Gate } from '../../src/platform/procedure/index.js';

const ADMIN: Caller = {
  userId: 1,
  subject: null,
  role: 'admin',
  vehicleIds: null,
  key: null,
  impersonator: null,
};

/** A gate that admits everyone as an admin, and reports each call. */
export function admitAll(onCall: (call: Call) => void): Gate {
  return {
    follow: (_call, _caller, events) => events,
    check: async () => {},
    identify: async () => ADMIN,
    timezoneOf: async () => 'UTC',
    admit: async () => ADMIN,
    pass(call, run) {
      onCall(call);
      return run(ADMIN);
    },
  };
}
