import type { Commands } from './generated/commands.js';
import type { Procedures } from './generated/procedures.js';

export type Path = keyof Procedures;
export type Input<P extends Path> = Procedures[P]['input'];
export type Output<P extends Path> = Procedures[P]['output'];

type PathOfType<Type> = { [P in Path]: Procedures[P]['type'] extends Type ? P : never }[Path];
export type QueryPath = PathOfType<'query'>;
export type MutationPath = PathOfType<'mutation'>;
export type SubscriptionPath = PathOfType<'subscription'>;

/** The lists that take `limit` and `offset`. */
export type PagedPath = {
  [P in QueryPath]: Output<P> extends unknown[]
    ? string extends keyof Input<P>
      ? never
      : 'limit' | 'offset' extends keyof Input<P>
        ? P
        : never
    : never;
}[QueryPath];

/** The procedures whose input has no required field. */
export type OptionalInputPath = { [P in Path]: Record<never, never> extends Input<P> ? P : never }[Path];

export type CommandName = keyof Commands;
export type CommandParams<Name extends CommandName> = Commands[Name];

export interface RetryOptions {
  /**
   * How often to try again after a failure that may pass. The default is 0. A mutation that may have run is
   * repeated only with an idempotency key.
   */
  retries?: number;
  /** The longest wait between tries. When `Retry-After` asks for more, the call fails. The default is 60 s. */
  maxRetryDelayMs?: number;
}

export interface ClientOptions extends RetryOptions {
  /** The server's address, with or without `/api/v1`. In a browser it may be relative. */
  url: string;
  apiKey?: string;
  /** A browser sends its sign-in cookie by itself. A page of another origin, in `CORS_ORIGINS`, needs `include`. */
  credentials?: 'include' | 'omit' | 'same-origin';
  /** A function is asked before each request. */
  headers?: Record<string, string> | (() => Record<string, string>);
  /** The server refuses an input that it would otherwise ignore, and names the nearest right one. */
  strict?: boolean;
  /** The default is 30 s for a query and 120 s for a mutation, which may wait for a car. 0 is no limit. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export interface CallOptions extends RetryOptions {
  signal?: AbortSignal;
  timeoutMs?: number;
  headers?: Record<string, string>;
}

export interface CommandOptions extends CallOptions {
  /** Wake a sleeping car and wait for it first. */
  wake?: boolean;
  /** Makes a retry safe: the car gets the command once. */
  idempotencyKey?: string;
}

export type ConnectionStatus = 'connecting' | 'open' | 'down';

export interface StreamOptions {
  /** Aborting ends the iteration without an error. */
  signal?: AbortSignal;
  headers?: Record<string, string>;
  /** Called once the events up to this cursor are handled. Keep it, and pass it as `after` when your program starts again. */
  onCursor?: (cursor: string) => void;
  /** After `down` the stream goes on from where it was, or throws `CURSOR_EXPIRED`. */
  onStatus?: (status: ConnectionStatus) => void;
  /** Silence for this long counts as a lost connection. The default is three missed pings, 45 s. */
  idleTimeoutMs?: number;
}

/** The input may be left out when none of its fields is required. */
export type Arguments<Given, Options> =
  Record<never, never> extends Given ? [input?: Given, options?: Options] : [input: Given, options?: Options];

/** GraphQL text that carries its types, in the form that `@graphql-typed-document-node/core` reads. */
export type TypedDocument<Result, Variables> = string & { __apiType?: (variables: Variables) => Result };

/** Text, or what graphql-codegen makes: a `TypedDocumentString` or a `TypedDocumentNode`. */
export type GraphqlDocument<Result, Variables> = (
  | string
  | { readonly length: number; charAt(index: number): string }
  | { readonly definitions: readonly object[] }
) & { __apiType?: (variables: Variables) => Result };

export type ResultOf<Document> = Document extends GraphqlDocument<infer Result, never> ? Result : never;
