import { formatTimestamp } from '../../../domain/time.js';
import type { Caller } from '../../../platform/procedure/index.js';
import type { Services } from '../../../platform/services.js';
import type { ChannelRow, Schedule } from '../../notify/index.js';
import { exportedConfig } from '../../notify/index.js';
import type { GeofenceRow } from '../../places/index.js';
import type { AutomationRow, RuleRow } from '../../rules/index.js';
import { openAction, publicAction } from '../../rules/index.js';
import { Dangling, loadNames, NOUNS, nameOf, namesOf } from './names.js';
import { SETTINGS_FORMAT, type Section, type SettingsExport } from './settings-schema.js';
import { VERSIONS } from './versions.js';

type Fields = Record<string, unknown>;

export async function exportSettings(services: Services, caller: Caller): Promise<SettingsExport> {
  const { db, clock, secrets } = services;
  const names = await loadNames(db, caller);
  const left_out: string[] = [];

  async function entries<Row extends { id: number }>(
    section: Section,
    toEntry: (row: Row) => Fields,
  ): Promise<Fields[]> {
    const rows = await db.query<Row>(`select * from ${section} where id = any($1)`, [
      [...names[section].values()],
    ]);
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
  } = await services.settings.of(caller.userId);
  const [quiet_hours = null] = await db.query<Fields>(
    'select enabled, starts as start, ends as "end" from quiet_hours where owner_id = $1',
    [caller.userId],
  );
  return {
    format: SETTINGS_FORMAT,
    version: VERSIONS.settings,
    exported_at: formatTimestamp(clock.now()),
    settings,
    quiet_hours,
    geofences: await entries<GeofenceRow>(
      'geofences',
      ({ id, name, latitude, longitude, radius, pricing }) => ({
        ...(names.geofences.get(name) !== id && { shown_as: name }),
        latitude,
        longitude,
        radius,
        ...pricing,
      }),
    ),
    channels: await entries<ChannelRow>('channels', (row) => ({
      type: row.type,
      ...exportedConfig(services, row),
      enabled: row.enabled,
      preferences: row.preferences,
    })),
    alert_rules: await entries<RuleRow>('alert_rules', (row) => ({
      type: row.type,
      threshold: row.threshold,
      params: row.params,
      severity: row.severity,
      enabled: row.enabled,
      vin: row.vehicle_id && nameOf(names, 'vehicles', row.vehicle_id),
      group: row.group_id && nameOf(names, 'groups', row.group_id),
      geofence: row.geofence_id && nameOf(names, 'geofences', row.geofence_id),
      channels: namesOf(names, 'channels', row.channel_ids),
      command:
        row.command && secrets.canOpen(row.command) ? publicAction(openAction(services, row.command)) : null,
    })),
    automations: await entries<AutomationRow>('automations', (row) => {
      const { actions } = services.automations.describe(row);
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
    schedules: await entries<Schedule>('schedules', (row) => ({
      cron: row.cron,
      enabled: row.enabled,
      channels: namesOf(names, 'channels', row.channel_ids),
      vins: namesOf(names, 'vehicles', row.vehicle_ids),
    })),
    left_out,
  };
}
