import type { Coordinates } from '../../signals/types.js';
import type { Micros } from '../../time.js';
import type { Window } from '../types.js';

export const PHASES = [
  'off',
  'away',
  'unplugged',
  'waiting',
  'charging',
  'solar',
  'minimum',
  'overridden',
  'done',
] as const;
export type Phase = (typeof PHASES)[number];

export const PROBLEMS = [
  'not_started',
  'at_risk',
  'stopped',
  'no_schedule',
  'command_failed',
  'no_data',
  'no_prices',
  'budget',
  'suspended',
  'no_right',
  'not_undone',
] as const;

export interface Run {
  readyBy: Micros;
  spot: Coordinates;
  windows: Window[];
}
