import type { Platform } from '../../platform/platform.js';

export type Needs = Pick<
  Platform,
  'config' | 'log' | 'clock' | 'metrics' | 'db' | 'bus' | 'leases' | 'storedConfig'
>;
