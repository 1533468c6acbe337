import { type ChannelRow, type Preferences, SEVERITIES } from './schema.js';

type HasPreferences = Pick<ChannelRow, 'preferences'>;

export function preferencesOf(row: HasPreferences): Preferences {
  return { min_severity: 'info', muted_types: [], ...row.preferences };
}

const rank = (severity: string): number => (SEVERITIES as readonly string[]).indexOf(severity);

export function accepts(
  row: HasPreferences,
  message: { severity: string; type?: string | null | undefined },
): boolean {
  const { min_severity, muted_types } = preferencesOf(row);
  return rank(message.severity) >= rank(min_severity) && !muted_types.some((type) => type === message.type);
}
