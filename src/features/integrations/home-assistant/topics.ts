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
  readonly base: string;
  readonly status: string;
  /** Each car leaves its VIN here, and a mark if it has controls, so that a later connection can clear them. */
  readonly markers: string[];

  constructor(private readonly config: Config) {
    this.base = config.HOME_ASSISTANT_TOPIC_BASE;
    this.status = `${this.base}/status`;
    this.markers = [this.teslaMateMarker('+'), this.own('+', 'vin'), this.own('+', 'controls')];
  }

  of(car: Car): Map<string, string> {
    const { id, vin } = car.vehicle;
    const messages = new Map([[this.own(id, 'vin'), vin]]);
    for (const entity of this.config.HOME_ASSISTANT_ENABLED ? ENTITIES : []) {
      const unknown = entity.component === 'device_tracker' ? '{}' : 'None';
      messages.set(this.discovery(id, entity.component, entity.value), this.describeSensor(car, entity));
      messages.set(this.own(id, entity.value), payloadOf(car.values[entity.value]) || unknown);
    }
    return messages;
  }

  /** Every topic of a car, with the marker last. */
  all(id: number): string[] {
    return [
      ...ENTITIES.flatMap((entity) => [
        this.discovery(id, entity.component, entity.value),
        this.own(id, entity.value),
      ]),
      this.own(id, 'vin'),
    ];
  }

  isRetained(topic: string): boolean {
    return !topic.endsWith('/healthy');
  }

  own(id: number | '+', name: string): string {
    return `${this.base}/cars/${id}/${name}`;
  }

  /** Names the car that has this id in TeslaMate's topics. */
  teslaMateMarker(id: number | '+'): string {
    return `${this.base}/teslamate/${id}/vehicle_id`;
  }

  discovery(id: number, component: string, name: string): string {
    const node = `${this.base.replace(/\W/g, '_')}_${id}`;
    return `${this.config.HOME_ASSISTANT_DISCOVERY_PREFIX}/${component}/${node}/${name}/config`;
  }

  /** The discovery message of one of a car's entities. */
  describe(vehicle: Vehicle, name: string, config: object, availability_topic: string): string {
    return JSON.stringify({
      ...config,
      unique_id: `voltrail_${vehicle.vin}_${name}`,
      availability_topic,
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

  private describeSensor({ vehicle }: Car, { value, component, config }: Entity): string {
    const key = component === 'device_tracker' ? 'json_attributes_topic' : 'state_topic';
    return this.describe(vehicle, value, { ...config, [key]: this.own(vehicle.id, value) }, this.status);
  }
}
