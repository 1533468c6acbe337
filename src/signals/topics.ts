import type { Micros } from '../domain/time.js';
import type { VehicleSample } from './log/log.js';

declare module '../platform/bus/bus.js' {
  interface Topics {
    /** Committed to the log. */
    samples: VehicleSample[];
    vehicleCreated: { ids: number[] };
    vehicleDeleted: { id: number; vin: string };
  }
}

export interface LiveValue {
  value: VehicleSample['value'];
  ts: Micros;
}
