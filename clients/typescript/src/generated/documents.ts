// Written by `npm run codegen` from the router. Do not edit.
import type { TypedDocument } from '../types.js';
import type {
  VehiclesQuery,
  VehiclesQueryVariables,
  DrivesQuery,
  DrivesQueryVariables,
  SignalsSubscription,
  SignalsSubscriptionVariables,
} from './operations.js';

export type {
  VehiclesQuery,
  VehiclesQueryVariables,
  DrivesQuery,
  DrivesQueryVariables,
  SignalsSubscription,
  SignalsSubscriptionVariables,
};

export const VehiclesDocument: TypedDocument<VehiclesQuery, VehiclesQueryVariables> =
  "query Vehicles($limit: Int, $offset: Int) {\n  vehicles(limit: $limit, offset: $offset) {\n    id\n    vin\n    displayName\n    model\n    state\n  }\n}";

export const DrivesDocument: TypedDocument<DrivesQuery, DrivesQueryVariables> =
  "query Drives($vehicleId: Int, $limit: Int, $offset: Int) {\n  drives(vehicleId: $vehicleId, limit: $limit, offset: $offset) {\n    id\n    vehicleId\n    startedAt\n    endedAt\n    distanceM\n    durationS\n  }\n}";

export const SignalsDocument: TypedDocument<SignalsSubscription, SignalsSubscriptionVariables> =
  "subscription Signals($vehicleId: Int, $fields: [String!]) {\n  signals(vehicleId: $vehicleId, fields: $fields) {\n    vehicleId\n    field\n    value\n    ts\n  }\n}";
