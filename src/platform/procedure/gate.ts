import type { IncomingHttpHeaders } from 'node:http';
import type { Services } from '../services.js';
import type { Access } from './access.js';

/** One HTTP request, or one operation on a WebSocket. Batching and identity are scoped to this object. */
export interface RequestInfo {
  transport: 'rest' | 'trpc' | 'graphql';
  /** The peer of the socket, before any proxy header is considered. */
  remoteAddress: string;
  headers: IncomingHttpHeaders;
  /** As Node gives them, so that a repeated header can be told from a single one. */
  rawHeaders: string[];
}

export interface Context {
  services: Services;
  request: RequestInfo;
  /** Set for calls that resolve a GraphQL relation. Their reads are batched. */
  relation?: boolean;
}

export interface Caller {
  userId: number;
  /** The vehicles whose data lists, totals and streams may hold. Null means every vehicle. */
  vehicleIds: ReadonlySet<number> | null;
}

export interface Call {
  ctx: Context;
  path: string;
  type: 'query' | 'mutation' | 'subscription';
  access: Access;
  /** Not yet validated. */
  input: unknown;
}

/** Every procedure call passes through the gate, on every transport. */
export interface Gate {
  /** Throws when the call is refused; otherwise gives what `run` gives. */
  pass<Result>(call: Call, run: (caller: Caller) => Promise<Result>): Promise<Result>;
}

/** What a procedure's body gets. */
export interface CallContext extends Context {
  caller: Caller;
}

/** For SQL of the form `($1::int[] is null or vehicle_id = any($1))`. */
export function visibleVehicleIds({ vehicleIds }: Caller): number[] | null {
  return vehicleIds && [...vehicleIds];
}
