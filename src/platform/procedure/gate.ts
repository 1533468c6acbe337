import type { IncomingHttpHeaders, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import type { Config } from '../config/index.js';
import type { Action, Role } from './access.js';
import type { Transfer } from './files.js';
import type { ProcedureMeta } from './meta.js';
import type { PageInfo } from './paging.js';

/** One HTTP request, or one operation on a WebSocket. Batching and identity are scoped to this object. */
export interface RequestInfo {
  transport: 'rest' | 'trpc' | 'graphql' | 'mcp' | 'home_assistant';
  /** For a call that the server makes itself, with an admin's consent: the id of the user that it is made as. */
  actsAs?: number;
  /** The peer of the socket, before any proxy header is considered. */
  remoteAddress: string;
  /** The socket has this server's own TLS. */
  encrypted?: boolean;
  headers: IncomingHttpHeaders;
  /** As Node gives them, so that a repeated header can be told from a single one. */
  rawHeaders: string[];
}

export interface Context {
  transfer?: Transfer;
  /** A transport passes `{}` to a procedure with `meta.paged`, which fills it. */
  page?: Partial<PageInfo>;
  gate: Gate;
  config: Config;
  log: Logger;
  request: RequestInfo;
  /** For cookies and other headers. A call on a WebSocket has none. */
  response?: Pick<ServerResponse, 'headersSent' | 'appendHeader' | 'setHeader'>;
  /** What the request held that its transport did not put in the input. */
  unread?: [name: string, value: unknown][];
  /** The names in the reply's `Ignored-Fields`. */
  ignored?: Set<string>;
  /** Calls that share this are batched, and rate limited as one. A GraphQL relation gives its place in the query. */
  relation?: string;
}

/** What an API key allows. Its user's rights still apply. */
export interface KeyGrant {
  id: number;
  userId: number;
  scopes: Action[];
  vehicleIds: number[] | null;
}

export interface Caller {
  /** 0 for the anonymous caller of a `can.anyone` procedure. */
  userId: number;
  /** Null in open mode. */
  subject: string | null;
  role: Role;
  key: KeyGrant | null;
  /** The signed-in device, when a cookie names the caller. */
  sessionId?: number;
  /** The admin who acts in this user's name. */
  impersonator: { id: number; subject: string | null } | null;
  /** The vehicles whose data lists, totals and streams may hold. Null means every vehicle. */
  vehicleIds: ReadonlySet<number> | null;
  /** A subscription sets it to hear when its caller's access may have changed. */
  onAccessChange?: () => void;
}

export interface Call {
  ctx: Context;
  path: string;
  type: 'query' | 'mutation' | 'subscription';
  meta: ProcedureMeta;
  /** Not yet validated. */
  input: unknown;
}

/** Every procedure call passes through the gate, on every transport. */
export interface Gate {
  /** Throws when the call is refused; otherwise gives what `run` gives. */
  pass<Result>(call: Call, run: (caller: Caller) => Promise<Result>): Promise<Result>;
  /** A subscription's events, ending with an error when the caller's access does. */
  follow<Event>(call: Call, caller: Caller, events: AsyncIterable<Event>): AsyncIterable<Event>;
  /** Throws what `pass` would for the caller's rights. No budget is spent, and nothing is audited. */
  check(call: Call): Promise<void>;
  /** For handlers that are no procedure. Throws 401. */
  identify(request: RequestInfo): Promise<Caller>;
  /** As `identify`, but a refusal is rate limited and audited under the label. */
  admit(ctx: Context, label: string): Promise<Caller>;
  /** Where the caller's days begin. */
  timezoneOf(caller: Caller): Promise<string>;
}

/** What a procedure's body gets. */
export interface CallContext extends Context {
  caller: Caller;
}

/** For SQL of the form `($1::int[] is null or vehicle_id = any($1))`. `only` narrows it to one vehicle. */
export function visibleVehicleIds({ vehicleIds }: Caller, only?: number): number[] | null {
  if (only !== undefined) return !vehicleIds || vehicleIds.has(only) ? [only] : [];
  return vehicleIds && [...vehicleIds];
}
