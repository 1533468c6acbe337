// Written by `npm run codegen` from the router. Do not edit.
import type { TypedDocument } from '../types.js';
import type {
  VehiclesQuery,
  VehiclesQueryVariables,
  DrivesQuery,
  DrivesQueryVariables,
  SignalsSubscription,
  SignalsSubscriptionVariables,
  DashboardQuery,
  DashboardQueryVariables,
  DrivePageQuery,
  DrivePageQueryVariables,
  DriveLineFragment,
} from './operations.js';

export type {
  VehiclesQuery,
  VehiclesQueryVariables,
  DrivesQuery,
  DrivesQueryVariables,
  SignalsSubscription,
  SignalsSubscriptionVariables,
  DashboardQuery,
  DashboardQueryVariables,
  DrivePageQuery,
  DrivePageQueryVariables,
  DriveLineFragment,
};

export const VehiclesDocument: TypedDocument<VehiclesQuery, VehiclesQueryVariables> =
  "query Vehicles($limit: Int, $offset: Int) {\n  vehicles(limit: $limit, offset: $offset) {\n    id\n    vin\n    displayName\n    model\n    state\n  }\n}";

export const DrivesDocument: TypedDocument<DrivesQuery, DrivesQueryVariables> =
  "query Drives($vehicleId: Int, $limit: Int, $offset: Int) {\n  drives(vehicleId: $vehicleId, limit: $limit, offset: $offset) {\n    id\n    vehicleId\n    startedAt\n    endedAt\n    distanceM\n    durationS\n  }\n}";

export const SignalsDocument: TypedDocument<SignalsSubscription, SignalsSubscriptionVariables> =
  "subscription Signals($vehicleId: Int, $fields: [String!]) {\n  signals(vehicleId: $vehicleId, fields: $fields) {\n    vehicleId\n    field\n    value\n    ts\n  }\n}";

export const DashboardDocument: TypedDocument<DashboardQuery, DashboardQueryVariables> =
  "query Dashboard($latest: Int = 3) {\n  vehicles {\n    vin\n    displayName\n    state\n    drivesConnection(first: $latest) {\n      totalCount\n      nodes {\n        ...DriveLine\n      }\n    }\n    chargingSessionsConnection(first: 1) {\n      totalCount\n    }\n  }\n}\n\nfragment DriveLine on Drive {\n  id\n  startedAt\n  distanceM\n}";

export const DrivePageDocument: TypedDocument<DrivePageQuery, DrivePageQueryVariables> =
  "query DrivePage($first: Int, $after: String) {\n  drivesConnection(first: $first, after: $after) {\n    nodes {\n      ...DriveLine\n      vehicle {\n        vin\n        displayName\n      }\n    }\n    pageInfo {\n      hasNextPage\n      endCursor\n    }\n  }\n}\n\nfragment DriveLine on Drive {\n  id\n  startedAt\n  distanceM\n}";
