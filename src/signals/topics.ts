import type { Micros } from '../domain/time.js';
import type { VehicleSample } from './log/log.js';

declare module '../platform/bus/bus.js' {
  interface Topics {
    /** Signals have left the log, so memory may hold values that are gone. */
    signalsErased: { vehicleIds: number[] };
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
