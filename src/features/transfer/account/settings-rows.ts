import type { Sql } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { MASK } from '../../../tesla/commands/index.js';
import { importedConfig } from '../../notify/index.js';
import { addGeofence } from '../../places/index.js';
import { choose, sourceInfo } from '../../prices/index.js';
import { type CommandAction, checkAction, insertRule, specOf } from '../../rules/index.js';
import type { SettingsNeeds } from '../needs.js';
import { idOf, type Kind, type Names } from './names.js';
import type { Entry, Section } from './settings-schema.js';

export interface Target {
  needs: SettingsNeeds;
  caller: Caller;
  names: Names;
  timezone: string;
  /** The vehicle of each of the user's rules, and null for a group's rule. */
  ruleVehicles: Map<number, number | null>;
}

export interface Draft {
  add(tx: Sql): Promise<{ id: number }>;
  /** The vehicle that a rule watches. */
  vehicleId?: number | null;
  /** The checks that read the database, which cannot run inside the transaction. */
  check?(): Promise<void>;
  notice?: string | null;
}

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

/** How an entry of each section becomes a row of its table. */
export const DRAFTS: { [Of in Section]: (entry: Entry<Of>, target: Target) => Draft } = {
  price_feeds: (entry, { needs, caller }) => ({
    add: (tx) => needs.priceFeeds.add(tx, caller.userId, entry),
    check: async () => void choose({ ...entry, options: {} }, entry),
    notice: sourceInfo(entry.source).needs.includes('token')
      ? 'Enter its token again to fetch prices.'
      : null,
  }),

  geofences: ({ name, shown_as, price_feed, former_prices, ...fence }, { caller, names }) => {
    const feedId = (feed?: string | null): number | null => (feed ? idOf(names, 'price_feeds', feed) : null);
    const former = former_prices?.map(({ price_feed: feed, ...pricing }) => ({
      pricing,
      price_feed_id: feedId(feed),
    }));
    // Only beside its namesake does it get its number again, by which a second import knows it.
    const input = {
      ...fence,
      name: shown_as && names.geofences.has(shown_as) ? shown_as : name,
      price_feed_id: feedId(price_feed),
    };
    return { add: (tx) => addGeofence(tx, caller.userId, input, former) };
  },

  channels: ({ name, type, preferences, ...entry }, { needs, caller }) => {
    const config = importedConfig(type, entry, caller.role === 'admin');
    const needed = entry.config ? entry.secrets_removed : ['config'];
    return {
      add: (tx) => needs.channels.add(tx, caller.userId, { name, type, config, preferences, enabled: false }),
      notice:
        needed.length > 0
          ? `Enter its ${needed.join(' and ')} again, then switch it on.`
          : 'Check it, then switch it on.',
    };
  },

  alert_rules: ({ vin, group, geofence, channels, command, ...entry }, { needs, caller, names }) => {
    const vehicle_id = vin ? idOf(names, 'vehicles', vin) : undefined;
    const group_id = group ? idOf(names, 'groups', group) : undefined;
    const spec = specOf({ ...entry, geofence_id: geofence ? idOf(names, 'geofences', geofence) : null });
    const channel_ids = idsOf(names, 'channels', channels);
    // A file must never be enough to make a car act.
    const enabled = !command && (entry.enabled ?? true);
    const rule = { ...entry, ...spec, vehicle_id, group_id, channel_ids, command, enabled };
    return {
      add: (tx) => insertRule(needs, tx, caller.userId, rule),
      vehicleId: vehicle_id ?? null,
      check: async () => {
        if (!command) return;
        const members = group_id ? await needs.directory.membersOf(group_id) : [];
        await checkAction(needs, caller, vehicle_id ? [vehicle_id] : members, withStandIn(command));
      },
      notice: command && (isMasked(command) ? NEEDS_PIN : 'It sends a command: check it, then switch it on.'),
    };
  },

  automations: ({ name, trigger, actions, ...entry }, { needs, caller, names, timezone, ruleVehicles }) => {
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
      add: (tx) => needs.automations.add(tx, caller.userId, timezone, { ...own, conditions, actions }),
      check: () =>
        needs.automations.check(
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

  schedules: ({ channels, vins, ...entry }, { needs, caller, names, timezone }) => {
    const ids = {
      channel_ids: idsOf(names, 'channels', channels),
      vehicle_ids: idsOf(names, 'vehicles', vins),
    };
    return { add: (tx) => needs.digests.add(tx, caller.userId, timezone, { ...entry, ...ids }) };
  },
};
