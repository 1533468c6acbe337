import { payloadOf, type StatusValues } from '../../../domain/teslamate/index.js';
import type { Config } from '../../../platform/config/index.js';
import type { Vehicle } from '../../vehicles/index.js';
import { ENTITIES, type Entity } from './entities.js';

export interface Car {
  vehicle: Vehicle;
  values: StatusValues;
}

/** Where everything is published. An empty payload removes a retained message. */
export class Topics {
  readonly status: string;
  /** Each published car leaves its VIN here, so that a later connection can clear it once it is deleted. */
  readonly markers: string;

  constructor(private readonly config: Config) {
    this.status = `${config.HOME_ASSISTANT_TOPIC_BASE}/status`;
    this.markers = this.own('+', 'vin');
  }

  of(car: Car): Map<string, string> {
    const { id, vin } = car.vehicle;
    const messages = new Map([[this.own(id, 'vin'), vin]]);
    for (const entity of this.config.HOME_ASSISTANT_ENABLED ? ENTITIES : []) {
      const unknown = entity.component === 'device_tracker' ? '{}' : 'None';
      messages.set(this.discovery(id, entity), this.describe(car, entity));
      messages.set(this.own(id, entity.value), payloadOf(car.values[entity.value]) || unknown);
    }
    return messages;
  }

  /** Every topic of a car, with the marker last. */
  all(id: number): string[] {
    return [
      ...ENTITIES.flatMap((entity) => [this.discovery(id, entity), this.own(id, entity.value)]),
      this.own(id, 'vin'),
    ];
  }

  isRetained(topic: string): boolean {
    return !topic.endsWith('/healthy');
  }

  private own(id: number | '+', name: string): string {
    return `${this.config.HOME_ASSISTANT_TOPIC_BASE}/cars/${id}/${name}`;
  }

  private discovery(id: number, { component, value }: Entity): string {
    const node = `${this.config.HOME_ASSISTANT_TOPIC_BASE.replace(/\W/g, '_')}_${id}`;
    return `${this.config.HOME_ASSISTANT_DISCOVERY_PREFIX}/${component}/${node}/${value}/config`;
  }

  private describe({ vehicle }: Car, { value, component, config }: Entity): string {
    return JSON.stringify({
      ...config,
      unique_id: `voltrail_${vehicle.vin}_${value}`,
      [component === 'device_tracker' ? 'json_attributes_topic' : 'state_topic']: this.own(vehicle.id, value),
      availability_topic: this.status,
      origin: { name: 'Voltrail' },
      device: {
        identifiers: [`voltrail_${vehicle.vin}`],
        name: vehicle.display_name ?? vehicle.vin,
        manufacturer: 'Tesla',
        model: vehicle.model ?? undefined,
        sw_version: vehicle.software_version ?? undefined,
      },
    });
  }
}
