import { defineTopic } from '../platform/bus/index.js';
import type { VehicleSample } from './log/log.js';

/** Signals have left the log, so memory may hold values that are gone. */
export const signalsErased = defineTopic<{ vehicleIds: number[] }>('signalsErased');
/** Committed to the log. */
export const samplesStored = defineTopic<VehicleSample[]>('samples');
export const vehicleCreated = defineTopic<{ ids: number[] }>('vehicleCreated');
export const vehicleDeleted = defineTopic<{ id: number; vin: string }>('vehicleDeleted');
