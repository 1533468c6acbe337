import type { SealedColumn } from '../platform/secrets/index.js';

/** Every column that holds sealed text. Only these are encrypted when a key appears, and rotated. */
export const SEALED_COLUMNS: SealedColumn[] = [
  { table: 'alert_rules', column: 'command' },
  { table: 'channels', column: 'config' },
  { table: 'automations', column: 'actions' },
  { table: 'chat_proposals', column: 'args' },
  { table: 'chat_sessions', column: 'redacted' },
  { table: 'command_queue', column: 'params' },
  { table: 'totp_enrolments', column: 'secret' },
  { table: 'vendor_links', column: 'access_token' },
  { table: 'vendor_links', column: 'refresh_token' },
];
