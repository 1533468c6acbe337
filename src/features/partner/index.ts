export {
  compareKeys,
  knownDomain,
  pairingUrl,
  publicKeyUrl,
  requireDomain,
  testConnectivity,
} from './account.js';
export { localKey, noPublicKey, PUBLIC_KEY_PATHS, pemOf } from './keys.js';
export { partnerRouter } from './router.js';
export { devtool } from './schema.js';
