import {
  payloadOf,
  type StatusValues,
  VALUE_NAMES,
  type ValueName,
} from '../../../domain/teslamate/index.js';
import type { Needs } from '../needs.js';
import { readTopicIds } from './ids.js';

/** In place of an empty message. evcc cannot read that as a number, and TeslaMate says `nil` without a route. */
const WHEN_UNKNOWN: Partial<Record<ValueName, string>> = {
  charger_actual_current: '0',
  charge_energy_added: '0',
  time_to_full_charge: '0',
  active_route_destination: 'nil',
  active_route_latitude: 'nil',
  active_route_longitude: 'nil',
};

interface Broker {
  /** The ids that have retained messages under TeslaMate's topics. */
  readonly markedTeslaMate: Set<number>;
  publish(messages: [topic: string, payload: string][]): Promise<void>;
}

/** TeslaMate's topics, for the life of one connection. */
export class TeslaMateTopics {
  private ids = new Map<number, number>();
  private readonly sent = new Map<number, Map<string, string>>();

  constructor(
    private readonly needs: Needs<'config' | 'db'>,
    private readonly broker: Broker,
    /** Each id in use leaves a message there, so that a later connection can clear it once no car has it. */
    private readonly marker: (id: number) => string,
  ) {}

  /** Gives every car its id, and clears those that none has. Returns the cars whose id has changed. */
  async assign(vehicleIds: number[]): Promise<number[]> {
    // When they are off, these topics may be a real TeslaMate's.
    if (!this.needs.config.TESLAMATE_MQTT_ENABLED) return [];
    const before = this.ids;
    this.ids = await readTopicIds(this.needs.db, vehicleIds);
    const used = new Set(this.ids.values());
    for (const id of this.broker.markedTeslaMate) if (!used.has(id)) await this.clear(id);
    return vehicleIds.filter((vehicleId) => before.get(vehicleId) !== this.ids.get(vehicleId));
  }

  async publish(vehicleId: number, values: StatusValues): Promise<void> {
    const id = this.ids.get(vehicleId);
    if (id === undefined) return;
    const messages = new Map([[this.marker(id), String(vehicleId)]]);
    for (const name of VALUE_NAMES)
      messages.set(this.topic(id, name), payloadOf(values[name] ?? WHEN_UNKNOWN[name] ?? null));
    const before = this.sent.get(id);
    this.broker.markedTeslaMate.add(id);
    await this.broker.publish([...messages].filter(([topic, payload]) => before?.get(topic) !== payload));
    this.sent.set(id, messages);
  }

  private async clear(id: number): Promise<void> {
    const topics = [...VALUE_NAMES.map((name) => this.topic(id, name)), this.marker(id)];
    await this.broker.publish(topics.map((topic) => [topic, '']));
    this.broker.markedTeslaMate.delete(id);
    this.sent.delete(id);
  }

  private topic(id: number, name: ValueName): string {
    return `${this.needs.config.TESLAMATE_MQTT_TOPIC_BASE}/cars/${id}/${name}`;
  }
}
