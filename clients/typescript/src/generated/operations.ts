// Written by `npm run codegen` from the router. Do not edit.
/** Internal type. DO NOT USE DIRECTLY. */
type Exact<T extends { [key: string]: unknown }> = { [K in keyof T]: T[K] };
/** Internal type. DO NOT USE DIRECTLY. */
export type Incremental<T> = T | { [P in keyof T]?: P extends ' $fragmentName' | '__typename' ? T[P] : never };
/** What a vehicle is doing now */
export type CurrentVehicleState =
  | 'asleep'
  | 'charging'
  | 'driving'
  | 'offline'
  | 'online'
  | 'parked';

export type VehiclesQueryVariables = Exact<{
  limit?: number | null | undefined;
  offset?: number | null | undefined;
}>;


export type VehiclesQuery = { vehicles: Array<{ id: number, vin: string, displayName: string | null, model: string | null, state: CurrentVehicleState | null }> };

export type DrivesQueryVariables = Exact<{
  vehicleId?: number | null | undefined;
  limit?: number | null | undefined;
  offset?: number | null | undefined;
}>;


export type DrivesQuery = { drives: Array<{ id: number, vehicleId: number, startedAt: string, endedAt: string | null, distanceM: number | null, durationS: number }> };

export type SignalsSubscriptionVariables = Exact<{
  vehicleId?: number | null | undefined;
  fields?: Array<string> | string | null | undefined;
}>;


export type SignalsSubscription = { signals: { vehicleId: number, field: string, value: unknown, ts: string } };

export type DashboardQueryVariables = Exact<{
  latest?: number | null | undefined;
}>;


export type DashboardQuery = { vehicles: Array<{ vin: string, displayName: string | null, state: CurrentVehicleState | null, drivesConnection: { totalCount: number, nodes: Array<{ id: number, startedAt: string, distanceM: number | null }> } | null, chargingSessionsConnection: { totalCount: number } | null }> };

export type DrivePageQueryVariables = Exact<{
  first?: number | null | undefined;
  after?: string | null | undefined;
}>;


export type DrivePageQuery = { drivesConnection: { nodes: Array<{ id: number, startedAt: string, distanceM: number | null, vehicle: { vin: string, displayName: string | null } | null }>, pageInfo: { hasNextPage: boolean, endCursor: string | null } } };

export type DriveLineFragment = { id: number, startedAt: string, distanceM: number | null };
