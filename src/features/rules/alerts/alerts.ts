import { asText, heldIn } from '../../../domain/signals/readings.js';
import {
  ACCESS_TOPICS,
  AccessCache,
  GroupVehicleEntity,
  groupChanged,
  settingsChanged,
} from '../../accounts/index.js';
import { geofenceChanged } from '../../places/index.js';
import { AlertRuleEntity } from '../entities.js';
import type { Needs } from '../needs.js';
import { type HealthOf, loadHealth, type OwnerEnvironment, ownerEnvironment, storedNames } from './inputs.js';
import { alertRulesChanged, type RuleRow } from './schema.js';

type AlertsNeeds = Needs<
  'db' | 'bus' | 'clock' | 'live' | 'directory' | 'settings' | 'geofences' | 'usage' | 'streaming'
>;

export function watchesHealth({ type }: Pick<RuleRow, 'type'>): boolean {
  return type === 'connection_broken' || type === 'budget';
}

/** Which rules apply to which car, and what they need to know, held in memory. */
export class Alerts {
  readonly environments: AccessCache<number, OwnerEnvironment>;
  readonly health: AccessCache<null, HealthOf>;
  /** Cars that need another pass though no signal is waiting. */
  readonly overdue = new Set<number>();
  private names = new Map<number, string>();
  private index: Promise<Map<number, RuleRow[]>> | undefined;

  constructor(private readonly needs: AlertsNeeds) {
    const { bus } = needs;
    this.environments = new AccessCache(needs, (ownerId) => ownerEnvironment(needs, ownerId));
    this.health = new AccessCache(needs, () => loadHealth(needs));
    for (const topic of [...ACCESS_TOPICS, alertRulesChanged, groupChanged, geofenceChanged])
      bus.subscribe(topic, () => this.forget());
    bus.subscribe(settingsChanged, () => this.environments.clear());
  }

  forget(): void {
    this.index = undefined;
    this.names.clear();
    this.environments.clear();
  }

  async nameOf(vehicleId: number): Promise<string> {
    const { db, live } = this.needs;
    const known = asText(heldIn(await live.of(vehicleId), 'VehicleName')) || this.names.get(vehicleId);
    return known ?? (await storedNames(db, [vehicleId])).get(vehicleId) ?? `Vehicle ${vehicleId}`;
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
    const { db, directory } = this.needs;
    const index = new Map<number, RuleRow[]>();
    const rules = await db.em().find(AlertRuleEntity, { enabled: true }, { orderBy: { id: 'asc' } });
    if (rules.length === 0) return index;
    const members = await db
      .em()
      .find(GroupVehicleEntity, { group_id: rules.flatMap(({ group_id }) => group_id ?? []) });
    for (const rule of rules) {
      const owner = await directory.callerFor(rule.owner_id);
      const inGroup = members
        .filter(({ group_id }) => group_id === rule.group_id)
        .map((row) => row.vehicle_id);
      for (const id of rule.vehicle_id === null ? inGroup : [rule.vehicle_id])
        if (owner && (await directory.may(owner, id, 'viewer')))
          index.set(id, [...(index.get(id) ?? []), rule]);
    }
    this.names = await storedNames(db, [...index.keys()]);
    return index;
  }
}
