import { HOUR } from '../../domain/time.js';
import type { Gate } from '../../platform/procedure/index.js';
import type { Services } from '../../platform/services.js';
import type { Module } from '../module.js';
import { Directory } from './access/directory.js';
import { AccessGate } from './access/gate.js';
import { noteMode } from './access/users.js';
import { ApiKeys } from './api-keys/check.js';
import { apiKeysRouter } from './api-keys/router.js';
import { AuditLog } from './audit/audit-log.js';
import { auditRouter } from './audit/router.js';
import { pruneAuditLog } from './audit/store.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';
import { RateLimiter } from './rate-limits/limiter.js';
import { settingsRouter } from './settings/router.js';
import { Settings } from './settings/settings.js';
import { groupsRouter } from './sharing/groups.js';
import { sharesRouter } from './sharing/shares.js';
import { totpRouter } from './totp/router.js';
import { StepUpCheck } from './totp/sudo.js';
import { impersonationRouter } from './users/impersonation.js';
import { ownersRouter } from './users/owners.js';
import { usersRouter } from './users/router.js';

export { ACCESS_TOPICS, AccessCache, accessChanged } from './access/cache.js';
export { keyVehicleLimit, notWhileImpersonating } from './access/errors.js';
export { checkStanding } from './access/policy.js';
export { TrustedProxies } from './access/proxies.js';
export { FLEET, fleetFilter, group, groupFilter, vehicle, vehicleFilter } from './access/resources.js';
export { INSTALL_USER_ID, isOpenMode, USERS } from './access/users.js';
export { AuditLog } from './audit/audit-log.js';
export * from './entities.js';
export { DateInput, dateRange, resolveDates, type ZonedPeriod } from './settings/dates.js';
export { administersInstall } from './settings/router.js';
export { SettingsChange, TimeZone, UserSettings } from './settings/schema.js';
export { mergeSettings, Settings, settingsChanged } from './settings/settings.js';
export { groupChanged } from './sharing/groups.js';
export { adoptVehicle } from './sharing/owners.js';

export interface Accounts {
  directory: Directory;
  settings: Settings;
  gate: Gate;
}

export function accounts(needs: Needs): Module<Accounts> {
  const parts = { ...needs } as unknown as Services;
  const settings = new Settings(needs);
  const directory = new Directory(parts);
  Object.assign(parts, { settings, directory });
  const gate = new AccessGate(parts, {
    keys: new ApiKeys(parts),
    stepUp: new StepUpCheck(parts),
    limiter: new RateLimiter(parts),
    audit: new AuditLog(parts),
  });
  Object.assign(parts, { directory, settings, gate });
  return {
    services: { directory, settings, gate },
    entities,
    routers: {
      users: usersRouter,
      impersonation: impersonationRouter,
      owners: ownersRouter,
      groups: groupsRouter,
      shares: sharesRouter,
      audit: auditRouter,
      apiKeys: apiKeysRouter,
      settings: settingsRouter,
      totp: totpRouter,
    },
    recurring: [
      gate.watches.job,
      {
        name: 'audit-retention',
        every: HOUR,
        exclusive: true,
        run: (stopping) => pruneAuditLog(parts, stopping),
      },
    ],
    prepare: async (serving) => {
      if (serving) await noteMode(parts);
    },
  };
}
