import type { ZodType } from 'zod';
import type { AiFeature } from '../config/index.js';
import type { Access } from './access.js';
import type { Relation, Variant } from './graph.js';

export type HttpMethod = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Relative to `/api/v1`. `{name}` is an input field. */
export type Route = `${HttpMethod} /${string}`;

/** All that the generators need to know about a procedure, beside its input and output schemas. */
export interface ProcedureMeta {
  summary: string;
  description?: string;
  /** What supersedes it. It keeps working. */
  deprecated?: string;
  tag: string;
  route: Route;
  /** Further routes to the same procedure. */
  aliases?: Route[];
  /** With 302, REST redirects to the output's `url`. Default 200. */
  status?: 201 | 202 | 302;
  /**
   * For a route that another site sends browsers to. A browser goes on to this page of the app, with
   * `?outcome=ok`, or the error's `outcome`: by default its code. Other callers get the usual reply.
   */
  returnsTo?: `/${string}`;
  /** Error statuses beyond those that follow from the access rule and the input. */
  errors?: number[];
  access: Access;
  /** Answers 404 unless one of these is on. */
  feature?: readonly AiFeature[];
  /** Answers 501 in open mode. */
  needsIdentity?: true;
  /** A user with TOTP needs a fresh code. A function gets the input before it is validated. */
  destructive?: true | ((input: Record<string, unknown>) => boolean);
  /** Makes, shows or changes credentials or grants: refused to API keys and under impersonation. */
  credential?: true;
  /** Spends the budget for commands, as every `can.command` procedure does. */
  scarce?: true;
  /** Checks a stranger's password or token. It has a budget apart, so that a flood of guesses blocks nothing else. */
  guessable?: true;
  /** Anybody can make it succeed, so the audit log counts its repeats in one entry. */
  tallied?: true;
  /** Input fields that the audit log may keep, beside the ids of resources. */
  audited?: string[];
  /** Default: the path in camelCase, without a final `.list`. */
  graphql?: string;
  relations?: Relation[];
  /** A list that takes `cursorPaging()` and fills `ctx.page`, as `readPage` does. */
  paged?: true;
  /** Called when the GraphQL schema is first needed. */
  variants?: () => Variant[];
  /** A subscription's events. Over SSE an event's `event` field is its name, and the rest is its data. */
  event?: ZodType;
  /** The subscription goes on from its input `after`. Says when tRPC's client gets its events as `{id, data}`. */
  tracked?: 'always' | 'with after';
  /** The subscription itself tells of a vehicle that its caller loses, where others end. */
  outlastsLoss?: true;
  /** Over REST the body of the request (`receivedFile`) or of the reply (`sendFile`) is a file. */
  transfer?: 'upload' | 'download';
  /** Default 1 MB, and 20 GB for an upload. */
  bodyLimitBytes?: number;
  /** Another service decides what it sends here, so fields that we do not read are no fault. */
  foreignInput?: true;
  /** Skips the checks for NUL and nesting, for a batch that refuses its bad items one by one. */
  checksOwnInput?: true;
}
