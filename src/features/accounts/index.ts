import { HOUR } from '../../domain/time.js';
import type { Gate } from '../../platform/procedure/index.js';
import type { Module } from '../module.js';
import { accessChanged } from './access/cache.js';
import { Directory } from './access/directory.js';
import { AccessGate } from './access/gate.js';
import { noteMode } from './access/mode.js';
import { apiKeysRouter } from './api-keys/router.js';
import { pruneAuditLog } from './audit/audit.sql.js';
import { auditRouter } from './audit/router.js';
import * as entities from './entities.js';
import type { Needs } from './needs.js';
import * as oidcEntities from './oidc/entities.js';
import { oidcRouter } from './oidc/router.js';
import * as passkeyEntities from './passkeys/entities.js';
import { passkeysRouter } from './passkeys/router.js';
import { keepAccess } from './restore/keep.js';
import { recordLeftOut } from './restore/two-factor.js';
import { settingsRouter } from './settings/router.js';
import { Settings } from './settings/settings.js';
import { Groups } from './sharing/groups.js';
import { groupsRouter } from './sharing/groups-router.js';
import { ownersRouter } from './sharing/owners-router.js';
import { sharesRouter } from './sharing/shares-router.js';
import { devicesRouter } from './sign-in/devices-router.js';
import { FirstAdmin } from './sign-in/first-admin.js';
import { Invitations } from './sign-in/invitations.js';
import { invitationsRouter } from './sign-in/invitations-router.js';
import { Links } from './sign-in/links.js';
import { pruneSignIn } from './sign-in/prune.js';
import { signInRouter } from './sign-in/router.js';
import { Sessions } from './sign-in/sessions.js';
import { totpRouter } from './totp/router.js';
import { impersonationRouter } from './users/impersonation-router.js';
import { usersRouter } from './users/router.js';

export { DateInput, TimeZone } from '../../platform/procedure/index.js';
export { USERS } from './access/access.sql.js';
export { ACCESS_TOPICS, AccessCache, accessChanged } from './access/cache.js';
export { keyScopeMissing, keyVehicleLimit, notWhileImpersonating } from './access/errors.js';
export { INSTALL, INSTALL_USER_ID, isOpenMode } from './access/mode.js';
export { checkStanding } from './access/policy.js';
export { TrustedProxies } from './access/proxies.js';
export * from './access/resources.js';
export { mutationRan } from './access/topics.js';
export { KEY_PREFIX } from './api-keys/keys.js';
export { changesSinceBackup } from './audit/audit.sql.js';
export { AuditLog } from './audit/audit-log.js';
export { recordOutsideCall } from './audit/outside-calls.js';
export * from './dependants.js';
export * from './entities.js';
export { Budget } from './rate-limits/budget.js';
export { type DateRange, dateRange, resolveDates, type ZonedPeriod } from './settings/dates.js';
export { SettingsChange, UserSettings } from './settings/schema.js';
export { administersInstall, settingsChanged } from './settings/settings.js';
export { mergeSettings } from './settings/settings.sql.js';
export { groupChanged } from './sharing/groups.js';
export { adoptVehicle } from './sharing/owners.js';
export { userNamed } from './sign-in/names.js';
export { SESSION_COOKIE } from './sign-in/sessions.js';

export interface Accounts {
  directory: Directory;
  settings: Settings;
  gate: Gate;
  sessions: Sessions;
  links: Links;
  invitations: Invitations;
  firstAdmin: FirstAdmin;
}

export function accounts(needs: Needs): Module<Accounts> {
  const settings = new Settings(needs);
  const directory = new Directory(needs);
  const sessions = new Sessions(needs);
  const links = new Links(needs);
  const invitations = new Invitations({ ...needs, sessions, links });
  const firstAdmin = new FirstAdmin({ ...needs, sessions, links });
  const signIn = { sessions, links, invitations, firstAdmin };
  const withSignIn = { ...needs, ...signIn };
  const gate = new AccessGate(needs, directory, sessions, settings);
  const withDirectory = { ...needs, directory };
  // What open mode let in is checked again, and so ends.
  needs.storedConfig.onChange((changed) => changed.has('AUTH_MODE') && needs.bus.publish(accessChanged));
  return {
    services: { directory, settings, gate, ...signIn },
    entities: { ...entities, ...passkeyEntities, ...oidcEntities },
    keepLive: keepAccess(needs.config),
    settleRestored: (tx) => recordLeftOut(needs, tx),
    routers: {
      signIn: signInRouter(withSignIn),
      passkeys: passkeysRouter(withSignIn),
      oidc: oidcRouter(withSignIn),
      devices: devicesRouter(withSignIn),
      invitations: invitationsRouter(withSignIn),
      users: usersRouter(withDirectory),
      impersonation: impersonationRouter(withDirectory),
      owners: ownersRouter(withDirectory),
      groups: groupsRouter(new Groups(needs)),
      shares: sharesRouter(withDirectory),
      audit: auditRouter(needs),
      apiKeys: apiKeysRouter(needs),
      settings: settingsRouter(settings),
      totp: totpRouter(needs),
    },
    recurring: [
      gate.watches.job,
      firstAdmin.job,
      { name: 'sign-in-retention', every: HOUR, exclusive: true, run: () => pruneSignIn(needs) },
      {
        name: 'audit-retention',
        every: HOUR,
        exclusive: true,
        run: (stopping) => pruneAuditLog(needs, stopping),
      },
    ],
    prepare: async (serving) => {
      if (serving) await noteMode(needs);
    },
  };
}
