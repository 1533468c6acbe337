// Written by `npm run codegen` from the router. Do not edit.
import type { TypedDocument } from '../types.js';

export const VehiclesDocument: TypedDocument<{ vehicles: Array<{ id: number; vin: string; displayName: string | null; model: string | null; state: 'asleep' | 'charging' | 'driving' | 'offline' | 'online' | 'parked' | null }> }, { limit?: number | null; offset?: number | null }> =
  "query Vehicles($limit: Int, $offset: Int) {\n  vehicles(limit: $limit, offset: $offset) {\n    id\n    vin\n    displayName\n    model\n    state\n  }\n}";

export const DrivesDocument: TypedDocument<{ drives: Array<{ id: number; vehicleId: number; startedAt: string; endedAt: string | null; distanceM: number | null; durationS: number }> }, { vehicleId?: number | null; limit?: number | null; offset?: number | null }> =
  "query Drives($vehicleId: Int, $limit: Int, $offset: Int) {\n  drives(vehicleId: $vehicleId, limit: $limit, offset: $offset) {\n    id\n    vehicleId\n    startedAt\n    endedAt\n    distanceM\n    durationS\n  }\n}";

export const SignalsDocument: TypedDocument<{ signals: { vehicleId: number; field: string; value: unknown | null; ts: string } }, { vehicleId?: number | null; fields?: Array<string> | null }> =
  "subscription Signals($vehicleId: Int, $fields: [String!]) {\n  signals(vehicleId: $vehicleId, fields: $fields) {\n    vehicleId\n    field\n    value\n    ts\n  }\n}";
