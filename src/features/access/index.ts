export { ACCESS_TOPICS, AccessCache } from './cache.js';
export { Directory } from './directory.js';
export {
  configuredAdmin,
  keyNotAllowed,
  keyVehicleLimit,
  lastAdmin,
  notWhileImpersonating,
} from './errors.js';
export { AccessGate } from './gate.js';
export { checkOwnership } from './ownership.js';
export type { Auditor, KeyCheck, Limiter, StepUp } from './parts.js';
export { checkStanding } from './policy.js';
export { TrustedProxies } from './proxies.js';
export { INSTALL_USER_ID, isOpenMode, lockUsers, MAX_SUBJECT_LENGTH, noteMode, USERS } from './users.js';
