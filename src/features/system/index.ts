import type { HealthCheck } from '../../platform/services.js';

declare module '../../platform/services.js' {
  interface Services {
    /** The parts that the server needs. Empty in a subcommand. */
    healthChecks: HealthCheck[];
  }
}
