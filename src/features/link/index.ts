import type { VendorLink } from './vendor-link.js';

declare module '../../platform/services.js' {
  interface Services {
    vendor: VendorLink;
  }
}

export { responseOf, type VendorReply } from '../../vendor/index.js';
export { authRouter } from './auth-router.js';
export { LinkStatus, type ListedVehicle } from './schema.js';
export { syncVehicles } from './sync.js';
export type * from './types.js';
export { linkedVehiclesRouter } from './vehicles-router.js';
export { VendorLink } from './vendor-link.js';
