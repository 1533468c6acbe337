import { messageOf } from '../../../domain/errors.js';
import type { SolarReading } from '../../../domain/planning/solar.js';
import { parsePayload } from '../../../domain/signals/index.js';
import { Id } from '../../../platform/procedure/index.js';
import type { Needs } from '../needs.js';
import { storeReading } from './readings.js';
import { ExportPower } from './schema.js';

/** Bounds the memory that messages for made-up places can take. */
const MOST_WAITING = 10_000;

/** Takes meters' readings from MQTT. Only a place's newest waits for the database, and none is tried twice. */
export class MeterTopic {
  private readonly waiting = new Map<number, SolarReading>();
  private storing: Promise<void> | null = null;
  private warned = false;

  constructor(private readonly needs: Needs<'db' | 'clock' | 'log' | 'mqtt' | 'queue'>) {}

  start(): Promise<void> {
    return this.needs.mqtt.listen('places/+/export_power', (place, payload) => this.take(place, payload));
  }

  async stop(): Promise<void> {
    this.waiting.clear();
    await this.storing;
  }

  private take(place: string, payload: Buffer): void {
    const id = Id.safeParse(Number(place)).data;
    const exportW = ExportPower.safeParse(parsePayload(payload)).data;
    if (id === undefined) this.ignore(place, "its topic must hold the place's id");
    else if (exportW === undefined) this.ignore(place, 'it must be a bare number of watts');
    else if (this.waiting.size < MOST_WAITING) {
      this.waiting.set(id, { exportW, at: this.needs.clock.now() });
      this.storing ??= this.store();
    }
  }

  private async store(): Promise<void> {
    for (const [id, reading] of this.waiting) {
      this.waiting.delete(id);
      try {
        if (!(await storeReading(this.needs, id, reading))) this.ignore(String(id), 'there is no such place');
      } catch (error) {
        this.ignore(String(id), messageOf(error));
      }
    }
    this.storing = null;
  }

  /** A meter repeats its mistake every few seconds, so only the first is a warning. */
  private ignore(place: string, cause: string): void {
    const level = this.warned ? 'debug' : 'warn';
    this.warned = true;
    this.needs.log[level]({ place: place.slice(0, 40) }, `A meter's reading over MQTT was ignored: ${cause}`);
  }
}
