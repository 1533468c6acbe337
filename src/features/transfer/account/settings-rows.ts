import { nextRunAt } from '../../../domain/cron.js';
import { defaultSeverity } from '../../../domain/rules/index.js';
import { formatTimestamp } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import { importedConfig } from '../../notify/index.js';
import { type CommandAction, checkAction, sealAction, specOf } from '../../rules/index.js';
import { idOf, type Kind, type Names } from './names.js';
import type { Entry, Section } from './settings-schema.js';

export interface Target {
  services: Services;
  caller: Caller;
  names: Names;
  timezone: string;
  /** The vehicle of each of the user's rules, and null for a group's rule. */
  ruleVehicles: Map<number, number | null>;
}

export interface Draft {
  columns: Record<string, unknown>;
  /** The checks that read the database, which cannot run inside the transaction. */
  check?(): Promise<void>;
  notice?: string | undefined;
}

const MASK = '****';
const NEEDS_PIN = 'Enter the PIN or password of its command again, then switch it on.';

const isMasked = ({ params }: Partial<CommandAction>): boolean => Object.values(params ?? {}).includes(MASK);

/** The mask is what gets stored, and switching on refuses it. A stand-in lets the rest be checked now. */
function withStandIn<Action extends Pick<CommandAction, 'params'>>(action: Action): Action {
  if (!isMasked(action)) return action;
  const params = Object.entries(action.params ?? {}).map(([key, value]) => [
    key,
    value === MASK ? '0000' : value,
  ]);
  return { ...action, params: Object.fromEntries(params) };
}

function idsOf(names: Names, kind: Kind, list: string[] | null | undefined): number[] | null {
  return list?.map((name) => idOf(names, kind, name)) ?? null;
}

function stamps({ clock }: Services): { created_at: string; updated_at: string } {
  const now = formatTimestamp(clock.now());
  return { created_at: now, updated_at: now };
}

/** How an entry of each section becomes a row of its table. */
export const DRAFTS: { [Of in Section]: (entry: Entry<Of>, target: Target) => Draft } = {
  geofences: ({ name, shown_as, latitude, longitude, radius, ...pricing }, { names }) => ({
    columns: {
      // Only beside its namesake does it get its number again, by which a second import knows it.
      name: shown_as && names.geofences.has(shown_as) ? shown_as : name,
      latitude,
      longitude,
      radius,
      pricing: JSON.stringify(pricing),
    },
  }),

  channels: ({ name, type, preferences, ...entry }, { services, caller }) => {
    const config = importedConfig(type, entry, caller.role === 'admin');
    const needed = entry.config ? entry.secrets_removed : ['config'];
    return {
      columns: {
        name,
        type,
        config: config && services.secrets.seal(JSON.stringify(config)),
        enabled: false,
        preferences: JSON.stringify(preferences),
        ...stamps(services),
      },
      notice:
        needed.length > 0
          ? `Enter its ${needed.join(' and ')} again, then switch it on.`
          : 'Check it, then switch it on.',
    };
  },

  alert_rules: ({ name, vin, group, geofence, command, ...entry }, { services, caller, names }) => {
    const vehicle_id = vin ? idOf(names, 'vehicles', vin) : null;
    const group_id = group ? idOf(names, 'groups', group) : null;
    const spec = specOf({ ...entry, geofence_id: geofence ? idOf(names, 'geofences', geofence) : null });
    const channelIds = idsOf(names, 'channels', entry.channels);
    return {
      columns: {
        name,
        vehicle_id,
        group_id,
        ...spec,
        params: JSON.stringify(spec.params),
        channel_ids: channelIds && JSON.stringify(channelIds),
        severity: entry.severity ?? defaultSeverity(entry.type),
        command: command ? sealAction(services, command) : null,
        // A file must never be enough to make a car act.
        enabled: !command && (entry.enabled ?? true),
        active_since: services.clock.now(),
        ...stamps(services),
      },
      check: async () => {
        if (!command) return;
        const members = group_id === null ? [] : await services.directory.membersOf(group_id);
        await checkAction(
          services,
          caller,
          vehicle_id === null ? members : [vehicle_id],
          withStandIn(command),
        );
      },
      notice: command
        ? isMasked(command)
          ? NEEDS_PIN
          : 'It sends a command: check it, then switch it on.'
        : undefined,
    };
  },

  automations: (
    { name, trigger, actions, ...entry },
    { services, caller, names, timezone, ruleVehicles },
  ) => {
    const own = {
      name,
      trigger,
      vehicle_id: idOf(names, 'vehicles', entry.vin),
      rule_id: trigger === 'rule' && entry.rule ? idOf(names, 'alert_rules', entry.rule) : null,
      cron: trigger === 'cron' ? (entry.cron ?? null) : null,
      channel_ids: idsOf(names, 'channels', entry.channels),
      enabled: false,
    };
    const conditions = entry.conditions.map(({ geofence, ...rest }) =>
      geofence ? { ...rest, geofence_id: idOf(names, 'geofences', geofence) } : rest,
    );
    return {
      columns: {
        ...own,
        zone: timezone,
        conditions: JSON.stringify(conditions),
        actions: services.secrets.seal(JSON.stringify(actions)),
        ...stamps(services),
      },
      check: () =>
        services.automations.check(
          caller,
          { ...own, conditions, actions: actions.map(withStandIn) },
          {
            ruleVehicleId: own.rule_id === null ? undefined : ruleVehicles.get(own.rule_id),
            geofenceIds: [...names.geofences.values()],
          },
        ),
      notice: actions.some(isMasked)
        ? NEEDS_PIN
        : `Check it, then switch it on${trigger === 'webhook' ? ', which makes a new webhook token' : ''}.`,
    };
  },

  schedules: ({ name, cron, enabled = true, channels, vins }, { services, names, timezone }) => ({
    columns: {
      name,
      cron,
      enabled,
      timezone,
      channel_ids: idsOf(names, 'channels', channels),
      vehicle_ids: idsOf(names, 'vehicles', vins),
      next_run_at: enabled ? nextRunAt(cron, timezone, services.clock.now()) : null,
      created_at: stamps(services).created_at,
    },
  }),
};
