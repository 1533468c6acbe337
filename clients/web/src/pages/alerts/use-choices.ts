import type { CommandInfo, Geofence, SignalDefinition } from '@voltrail/client';
import { type Options, useApi, useFleet } from '../../kit';
import { namedOptions } from './form-values';

export type Choices = Record<'groups' | 'places' | 'channels' | 'rules', Options<number>> & {
  geofences: Geofence[];
  rulesOff: number[];
  /** The car of a user who has one. */
  onlyCar: number | undefined;
  signals: SignalDefinition[];
  commands: CommandInfo[];
  /** Whether the user may command this car, or each of this group's. With neither chosen, any car. */
  mayCommand: (scope: { vehicle_id?: unknown; group_id?: unknown }) => boolean;
  /** A form that opens earlier would lack fields, and saving it would drop their values. */
  ready: boolean;
};

/** What the forms of rules and automations offer. */
export function useChoices(): Choices {
  const signals = useApi('signals.catalogue').data;
  const commands = useApi('commands.list').data;
  const groups = useApi('groups.list').data;
  const geofences = useApi('geofences.list').data;
  const rules = useApi('alertRules.list').data;
  const { few, only, count } = useFleet();
  const driven = (few ?? []).filter(({ level }) => level !== 'viewer').map(({ id }) => id);
  return {
    mayCommand({ vehicle_id, group_id }) {
      // A fleet is too large to hold here, so the server has the say.
      if (!few) return true;
      if (typeof vehicle_id === 'number') return driven.includes(vehicle_id);
      const members = groups?.find(({ id }) => id === group_id)?.vehicle_ids ?? [];
      return driven.length > 0 && members.every((id) => driven.includes(id));
    },
    onlyCar: only?.id,
    groups: namedOptions(groups),
    geofences: geofences ?? [],
    places: namedOptions(geofences),
    channels: namedOptions(useApi('channels.list').data),
    rules: namedOptions(rules),
    rulesOff: rules?.filter(({ enabled }) => !enabled).map(({ id }) => id) ?? [],
    signals: signals ?? [],
    commands: (commands ?? []).filter((command) => !command.destructive),
    ready: signals !== undefined && commands !== undefined && geofences !== undefined && count !== undefined,
  };
}
