import { access, constants } from 'node:fs/promises';
import { authMode, type Config } from '../../platform/config/index.js';

const FILES = [
  'FLEET_TELEMETRY_CA_FILE',
  'VENDOR_PRIVATE_KEY_FILE',
  'VENDOR_PUBLIC_KEY_FILE',
  'VEHICLE_COMMAND_PROXY_CA_FILE',
] as const;

const WHEN_UNSET: [keyof Config, string][] = [
  ['VENDOR_CLIENT_ID', 'no Tesla account can be linked, except through a relay. The Set-up page sets it'],
  [
    'FLEET_TELEMETRY_HOST',
    'cars cannot be told where to stream, except through a relay. The Set-up page sets it',
  ],
];

/** What a start lets through: a malformed value never gets this far. Names settings, never their values. */
export async function reviewConfig(
  config: Config,
): Promise<{ valid: boolean; errors: string[]; warnings: string[] }> {
  const errors: string[] = [];
  for (const name of FILES) {
    const file = config[name];
    if (file)
      await access(file, constants.R_OK).catch(() =>
        errors.push(`${name} names a file that cannot be read.`),
      );
  }
  if (config.VENDOR_CLIENT_ID && !config.VENDOR_CLIENT_SECRET)
    errors.push('VENDOR_CLIENT_ID is set without VENDOR_CLIENT_SECRET.');
  if (config.VENDOR_CLIENT_ID && !config.VENDOR_REDIRECT_URI && !config.PUBLIC_DOMAIN)
    errors.push('VENDOR_CLIENT_ID is set without VENDOR_REDIRECT_URI.');
  const warnings = WHEN_UNSET.filter(([name]) => !config[name]).map(
    ([name, effect]) => `${name} is not set, so ${effect}.`,
  );
  if (authMode(config) === 'open')
    warnings.unshift(
      'Sign-in is off, so whoever reaches the server may use all of it. Turn it on under Access, or set AUTH_MODE=login or FORWARD_AUTH_HEADER.',
    );
  if (authMode(config) === 'login' && config.FORWARD_AUTH_HEADER)
    warnings.unshift('FORWARD_AUTH_HEADER is ignored, because AUTH_MODE is login.');
  return { valid: errors.length === 0, errors, warnings };
}
