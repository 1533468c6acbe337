import { type ZodType, z } from 'zod';
import type { Micros } from '../../../../domain/time.js';
import type { Needs } from '../../needs.js';
import type { Outgoing } from '../message.js';
import type { Config } from '../schema.js';

type SendContext = Needs<'config' | 'clock'> & { allowPrivate: boolean };

/** All that one type of channel needs. */
export interface Sender<Settings extends Config = Config> {
  schema: ZodType<Settings>;
  secrets: string[];
  /** The fields whose change would put a stored secret to a new use. */
  destination: string[];
  minInterval: Micros;
  /** Throws when the address may not be saved. */
  check?(config: Settings, allowPrivate: boolean): void;
  /** Replacements for fields that are secret only in part. */
  masked?(config: Settings): Config;
  /** A change with the stored parts in place of its masks. Throws when they may not go there. */
  unmasked?(change: Config, stored: Settings | null): Config;
  send(config: Settings, message: Outgoing, context: SendContext): Promise<void>;
}

export const Line = z
  .string()
  .min(1)
  .max(500)
  .regex(/^\P{Cc}*$/u, 'Expected no control characters');
