export type Billing = 'data' | 'command' | 'wake';

export interface TeslaRequest {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Under `/api/1`, with its query. */
  path: string;
  body?: unknown;
  via?: 'proxy' | undefined;
  billing?: Billing | undefined;
  /** No user is waiting for it. */
  background?: boolean | undefined;
  actorId?: number | undefined;
  /** What listeners see in place of the body, which may hold a PIN. */
  loggedBody?: unknown;
  baseUrl?: string | undefined;
}

/** One request that was sent. A repeat after a 401 or a 421 is a call of its own. */
export interface TeslaCall {
  vehicleId: number | null;
  /** Who asked for it, or else whose link it used. */
  userId: number | null;
  method: string;
  path: string;
  via: 'api' | 'proxy';
  status: number | null;
  durationMs: number;
  /** Null when Tesla does not bill it. */
  billing: Billing | null;
  background: boolean;
  loggedBody: unknown;
  error: string | null;
}

export interface LinkedVehicle {
  vehicleId: number;
  vin: string;
  userId: number;
  baseUrl: string;
}

export interface FleetStatus {
  keyPaired: boolean | null;
  signingRequired: boolean | null;
  firmware: string | null;
  telemetryVersion: string | null;
}

export interface CallOptions {
  background?: boolean | undefined;
  actorId?: number | undefined;
}
