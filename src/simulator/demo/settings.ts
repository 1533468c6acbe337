import type { Environment } from '../../platform/config/index.js';

/** Only these are taken over, so that none of the user's servers and accounts is ever reached. */
const INHERITED = ['HOST', 'PORT', 'ALLOWED_HOSTS', 'CORS_ORIGINS', 'LOG_LEVEL', 'LOG_FORMAT'];

/** A feature that calls an outside host by default must be switched off here. */
export function demoSettings(environment: Environment): Environment {
  return {
    ...Object.fromEntries(INHERITED.map((name) => [name, environment[name]])),
    // Helix reaches a provider only where the user has turned it on and named one.
    ...Object.fromEntries(Object.entries(environment).filter(([name]) => name.startsWith('AI_'))),
    DATA_DIR: environment.DATA_DIR?.trim() || './data-demo',
    // Not 1883, where real cars may be publishing.
    MQTT_PORT: '0',
    VENDOR_REDIRECT_URI: `http://localhost:${environment.PORT?.trim() || 8080}/api/v1/auth/callback`,
  };
}
