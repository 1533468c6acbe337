import type { Sql, Where } from '../../../platform/database/index.js';
import { type Dependence, type Referent, switchedOff } from '../../accounts/index.js';
import { ScheduledExportEntity } from '../entities.js';
import type { ScheduleNeeds, ScheduleRow } from './schedules.js';
import { changeSchedule, visibleTo } from './schedules-router.js';

async function schedulesOn(
  sql: Sql,
  { kind, id }: Referent,
  only: Where<ScheduleRow>,
): Promise<ScheduleRow[]> {
  if (kind === 'channel' || kind === 'alert_rule') return [];
  const rows = await sql.em().find(ScheduledExportEntity, only, { orderBy: { id: 'asc' } });
  return rows.filter((row) => (kind === 'geofence' ? row.filter.geofence_id : row[`${kind}_id`]) === id);
}

export const exportDependence = (needs: ScheduleNeeds): Dependence => ({
  list: async (caller, on) =>
    (await schedulesOn(needs.db, on, visibleTo(caller))).map((row) => ({
      ...row,
      type: 'scheduled_export',
      // Its files hold the car's data, which goes with the car.
      fate: on.kind === 'vehicle' ? 'deleted' : 'switched_off',
    })),

  move: (caller, id, { kind }, to) => changeSchedule(needs, caller, id, { [`${kind}_id`]: to }),

  async release(tx, deleted) {
    if (deleted.kind === 'vehicle') return;
    for (const row of await schedulesOn(tx, deleted, {})) {
      const { geofence_id: _, ...filter } = row.filter;
      const without = deleted.kind === 'group' ? { group_id: null } : { filter };
      const off = { ...switchedOff(row, deleted), next_run_at: null };
      await tx.update(ScheduledExportEntity, { id: row.id }, { ...without, ...off });
    }
  },
});
