import type { VendorLink } from './vendor-link.js';

declare module '../../platform/services.js' {
  interface Services {
    vendor: VendorLink;
  }
}

export { authRouter } from './auth-router.js';
export { LinkStatus } from './schema.js';
export type * from './types.js';
export { linkedVehiclesRouter } from './vehicles-router.js';
export { VendorLink } from './vendor-link.js';
