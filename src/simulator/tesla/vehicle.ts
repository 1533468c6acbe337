import type { RawSignal } from '../../domain/signals/index.js';
import { MINUTE, type Micros, SECOND } from '../../domain/time.js';
import type { SimulatedCar } from '../car/index.js';
import type { CallKind } from './bill.js';
import { failure } from './http.js';
import { Receiver } from './signed/receiver.js';
import { TelemetryStream } from './stream.js';

/** Odd and above 2^53, so a client that reads it as a double gets it wrong. */
const FIRST_ID = 64_893_261_405_432_383n;
const CALLS_PER_MINUTE: Record<CallKind, number> = { data: 60, command: 30, wake: 3 };

export const UNAVAILABLE = 'vehicle unavailable: vehicle is offline or asleep';

/** A car as Tesla's servers see it. */
export class Vehicle {
  readonly id: bigint;
  readonly stream: TelemetryStream;
  readonly receiver: Receiver;
  paired = false;
  private readonly recentCalls: Record<CallKind, Micros[]> = { data: [], command: [], wake: [] };

  constructor(
    readonly car: SimulatedCar,
    private readonly index: number,
  ) {
    this.id = FIRST_ID + 2n * BigInt(index);
    this.receiver = new Receiver(car);
    this.stream = new TelemetryStream(car.vin, car.state === 'online');
    this.stream.pass(car.snapshot(), car.now);
  }

  /** Gives what the car streamed on the way. */
  advanceTo(now: Micros): RawSignal[] {
    return this.stream.pass(this.car.advanceTo(now), now);
  }

  summary(): object {
    return {
      id: this.id,
      id_s: String(this.id),
      vehicle_id: 1_000_001 + this.index,
      vin: this.car.vin,
      display_name: this.car.name,
      state: this.car.state,
      in_service: false,
      access_type: 'OWNER',
    };
  }

  /** Counts a call against the car's limit, or answers 429. */
  admit(kind: CallKind, now: Micros): void {
    const calls = this.recentCalls[kind].filter((at) => at > now - MINUTE);
    this.recentCalls[kind] = calls;
    if (calls.length >= CALLS_PER_MINUTE[kind]) {
      const wait = String(Math.ceil((Math.min(...calls) + MINUTE - now) / SECOND));
      throw failure(429, 'rate limit exceeded', { 'retry-after': wait, 'ratelimit-reset': wait });
    }
    calls.push(now);
  }

  get canStream(): boolean {
    const [year = 0, week = 0] = this.car.firmware.split('.').map((part) => Number.parseInt(part, 10));
    return year > 2024 || (year === 2024 && week >= 26);
  }
}
