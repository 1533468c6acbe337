import type { ChannelRow } from '../entities.js';
import type { Outgoing } from './message.js';
import { type Preferences, SEVERITIES } from './schema.js';

export function preferencesOf(row: ChannelRow): Preferences {
  return { min_severity: 'info', muted_types: [], ...row.preferences };
}

export function accepts(
  row: ChannelRow,
  { severity, type }: Pick<Outgoing, 'severity'> & { type?: string },
): boolean {
  const { min_severity, muted_types } = preferencesOf(row);
  const severeEnough = SEVERITIES.indexOf(severity) >= SEVERITIES.indexOf(min_severity);
  return severeEnough && !muted_types.some((muted) => muted === type);
}
