import type { VendorLink } from './vendor-link.js';

declare module '../../../platform/services.js' {
  interface Services {
    vendor: VendorLink;
  }
}

export type * from './types.js';
