import type { Billing } from '../usage/bill.js';

export interface CallOptions {
  /** No user is waiting for it. */
  background?: boolean | undefined;
  actorId?: number | undefined;
}

export interface TeslaRequest extends CallOptions {
  method: 'GET' | 'POST' | 'PUT' | 'DELETE';
  /** Under `/api/1`, with its query. */
  path: string;
  body?: unknown;
  via?: 'proxy' | undefined;
  billing?: Billing | undefined;
  /** What is logged in place of the body, which may hold a PIN. */
  loggedBody?: unknown;
  baseUrl?: string | undefined;
}
