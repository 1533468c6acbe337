import type { EntitySchema } from '@mikro-orm/postgresql';
import { formatTimestamp } from '../../../domain/time.js';
import type { RowOf } from '../../../platform/database/index.js';
import type { Caller } from '../../../platform/procedure/index.js';
import { essential } from '../../accounts/index.js';
import { ChannelEntity, DigestEntity, exportedConfig, QuietHoursEntity } from '../../notify/index.js';
import { GeofenceEntity } from '../../places/index.js';
import { PriceFeedEntity } from '../../prices/index.js';
import { AlertRuleEntity, AutomationEntity, openAction, publicAction } from '../../rules/index.js';
import { pick } from '../exports/records.js';
import type { SettingsNeeds } from '../needs.js';
import { Dangling, loadNames, type Names, NOUNS, nameOf, namesOf, ownedRows } from './names.js';
import { SETTINGS_FORMAT, type Section, type SettingsExport } from './settings-schema.js';
import { VERSIONS } from './versions.js';

type Fields = Record<string, unknown>;

/** Former prices by a feed that is gone price nothing, and drop out. */
function supplyOf(names: Names, { price_feed_id, former_prices }: RowOf<typeof GeofenceEntity>): Fields {
  if (price_feed_id === null) return {};
  const former = former_prices.flatMap(({ pricing, price_feed_id: id }) =>
    id === null
      ? [pricing]
      : (namesOf(names, 'price_feeds', [id]) ?? []).map((price_feed) => ({ ...pricing, price_feed })),
  );
  return { price_feed: nameOf(names, 'price_feeds', price_feed_id), former_prices: former };
}

export async function exportSettings(needs: SettingsNeeds, caller: Caller): Promise<SettingsExport> {
  const { db, clock, secrets } = needs;
  const names = await loadNames(db, caller);
  const left_out: string[] = [];

  async function entries<Row extends { id: number; owner_id: number }>(
    section: Section,
    entity: EntitySchema<Row>,
    toEntry: (row: Row) => Fields,
  ): Promise<Fields[]> {
    const rows = await ownedRows(db, entity, caller.userId);
    const byId = new Map(rows.map((row) => [row.id, row]));
    return [...names[section]].flatMap(([name, id]) => {
      const row = byId.get(id);
      try {
        return row ? { name, ...toEntry(row) } : [];
      } catch (error) {
        if (!(error instanceof Dangling)) throw error;
        names[section].delete(name);
        left_out.push(`The ${NOUNS[section]} "${name}": ${error.message}.`);
        return [];
      }
    });
  }

  const {
    api_suspended: _install,
    monthly_budget_usd: _budget,
    ...settings
  } = await needs.settings.of(caller.userId);
  const quiet = await db.em().findOne(QuietHoursEntity, { owner_id: caller.userId });
  return {
    format: SETTINGS_FORMAT,
    version: VERSIONS.settings,
    exported_at: formatTimestamp(clock.now()),
    settings,
    quiet_hours: quiet && { enabled: quiet.enabled, start: quiet.start, end: quiet.end },
    price_feeds: await entries('price_feeds', PriceFeedEntity, (row) => ({
      ...pick(row, ['source', 'currency', 'surcharge_per_kwh', 'surcharges', 'tax_rate']),
      ...row.options,
    })),
    geofences: await entries('geofences', GeofenceEntity, (row) => ({
      ...(names.geofences.get(row.name) !== row.id && { shown_as: row.name }),
      ...pick(row, ['latitude', 'longitude', 'radius']),
      ...row.pricing,
      ...(row.solar_cost_per_kwh !== null && { solar_cost_per_kwh: row.solar_cost_per_kwh }),
      ...supplyOf(names, row),
    })),
    channels: await entries('channels', ChannelEntity, (row) => ({
      type: row.type,
      ...exportedConfig(needs, row),
      enabled: row.enabled,
      preferences: row.preferences,
    })),
    alert_rules: await entries('alert_rules', AlertRuleEntity, (row) => {
      const [lack] = essential(row.missing);
      // Without its place it would read as a rule for any.
      if (lack) throw new Dangling(`its ${NOUNS[`${lack.kind}s`]} is gone`);
      return {
        ...pick(row, ['type', 'threshold', 'params', 'severity', 'enabled']),
        vin: row.vehicle_id && nameOf(names, 'vehicles', row.vehicle_id),
        group: row.group_id && nameOf(names, 'groups', row.group_id),
        geofence: row.geofence_id && nameOf(names, 'geofences', row.geofence_id),
        channels: namesOf(names, 'channels', row.channel_ids),
        command:
          row.command && secrets.canOpen(row.command) ? publicAction(openAction(needs, row.command)) : null,
      };
    }),
    automations: await entries('automations', AutomationEntity, (row) => {
      const { actions } = needs.automations.describe(row);
      if (actions.length === 0) throw new Dangling('its actions cannot be decrypted');
      return {
        vin: nameOf(names, 'vehicles', row.vehicle_id),
        enabled: row.enabled,
        trigger: row.trigger,
        rule: row.trigger === 'rule' ? nameOf(names, 'alert_rules', row.rule_id) : null,
        cron: row.cron,
        conditions: row.conditions.map(({ geofence_id, ...rest }) =>
          rest.type === 'place'
            ? { ...rest, geofence: nameOf(names, 'geofences', geofence_id ?? null) }
            : rest,
        ),
        actions,
        channels: namesOf(names, 'channels', row.channel_ids),
      };
    }),
    schedules: await entries('schedules', DigestEntity, (row) => ({
      cron: row.cron,
      enabled: row.enabled,
      channels: namesOf(names, 'channels', row.channel_ids),
      vins: namesOf(names, 'vehicles', row.vehicle_ids),
    })),
    left_out,
  };
}
