import type { Micros } from '../../../domain/time.js';
import type { Sql } from '../../../platform/database/index.js';
import { ACCESS_TOPICS, AccessCache, groupChanged, settingsChanged } from '../../accounts/index.js';
import { geofenceChanged } from '../../places/index.js';
import {
  type AlertServices,
  type HealthOf,
  loadHealth,
  nameOf,
  ownerEnvironment,
  storedNames,
} from './inputs.js';
import type { Environment } from './run.js';
import type { RuleRow } from './schema.js';
import { alertRulesChanged } from './schema.js';

export interface Fired {
  alertId: number;
  ruleId: number;
  ownerId: number;
  vehicleId: number;
  at: Micros;
  message: string;
  /** Recent enough to act on. */
  fresh: boolean;
}

/** Which rules apply to which car, and what they need to know, held in memory. */
export class Alerts {
  /** Called in the alert's transaction. */
  readonly listeners: ((tx: Sql, fired: Fired) => Promise<void>)[] = [];
  readonly environments: AccessCache<number, Omit<Environment, 'vehicleName'>>;
  readonly health: AccessCache<null, HealthOf>;
  /** Cars that need another pass though no signal is waiting. */
  readonly overdue = new Set<number>();
  private names = new Map<number, string>();
  private index: Promise<Map<number, RuleRow[]>> | undefined;

  constructor(private readonly services: AlertServices) {
    const { bus } = services;
    this.environments = new AccessCache(services, (ownerId) => ownerEnvironment(services, ownerId));
    this.health = new AccessCache(services, () => loadHealth(services));
    for (const topic of [...ACCESS_TOPICS, alertRulesChanged, groupChanged, geofenceChanged])
      bus.subscribe(topic, () => this.forget());
    bus.subscribe(settingsChanged, () => this.environments.clear());
  }

  forget(): void {
    this.index = undefined;
    this.names.clear();
    this.environments.clear();
  }

  nameOf(vehicleId: number): Promise<string> {
    return nameOf(this.services, vehicleId, this.names.get(vehicleId));
  }

  /** The enabled rules of each car whose owners may still see it. */
  byVehicle(): Promise<Map<number, RuleRow[]>> {
    this.index ??= this.load().catch((error) => {
      this.forget();
      throw error;
    });
    return this.index;
  }

  private async load(): Promise<Map<number, RuleRow[]>> {
    const { db, directory } = this.services;
    const index = new Map<number, RuleRow[]>();
    const rules = await db.query<RuleRow & { members: number[] }>(
      `select *, to_jsonb(array(select vehicle_id from group_vehicles g where g.group_id = rule.group_id)) as members
       from alert_rules rule where enabled order by id`,
    );
    for (const rule of rules) {
      const owner = await directory.callerFor(rule.owner_id);
      for (const id of rule.vehicle_id === null ? rule.members : [rule.vehicle_id])
        if (owner && (await directory.may(owner, id, 'viewer')))
          index.set(id, [...(index.get(id) ?? []), rule]);
    }
    if (index.size > 0) this.names = await storedNames(this.services, [...index.keys()]);
    return index;
  }
}
