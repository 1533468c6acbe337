import type { CommandInfo, SignalDefinition } from '@voltrail/client';
import { type Options, useApi, useVehicles } from '../../kit';
import { namedOptions } from './form-values';

export type Choices = Record<'vehicles' | 'groups' | 'places' | 'channels' | 'rules', Options<number>> & {
  signals: SignalDefinition[];
  commands: CommandInfo[];
  /** A form that opens earlier would lack fields, and saving it would drop their values. */
  ready: boolean;
};

/** What the forms of rules and automations offer. */
export function useChoices(): Choices {
  const signals = useApi('signals.catalogue').data;
  const commands = useApi('commands.list').data;
  return {
    vehicles: useVehicles().options,
    groups: namedOptions(useApi('groups.list').data),
    places: namedOptions(useApi('geofences.list').data),
    channels: namedOptions(useApi('channels.list').data),
    rules: namedOptions(useApi('alertRules.list').data),
    signals: signals ?? [],
    commands: (commands ?? []).filter((command) => !command.destructive),
    ready: signals !== undefined && commands !== undefined,
  };
}
