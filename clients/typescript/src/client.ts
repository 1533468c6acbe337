import { textOf } from './document.js';
import { createMethods } from './generated/methods.js';
import { CURSOR_PATHS, KEYED_PATHS, PROCEDURE_TYPES } from './generated/paths.js';
import type { Methods } from './methods.js';
import { subscribe } from './subscribe.js';
import { type Answer, Transport, trpcGet } from './transport.js';
import type {
  Arguments,
  CallOptions,
  ClientOptions,
  CommandName,
  CommandOptions,
  CommandParams,
  GraphqlDocument,
  Input,
  OptionalInputPath,
  Output,
  PagedPath,
  Path,
} from './types.js';

const PAGE_SIZE = 100;

interface Helpers {
  /** Calls a query or mutation for a generic wrapper, which passes on an optional `Input<P>`. */
  call<P extends Path = never>(
    path: NoInfer<P>,
    input: Input<P> | undefined,
    options?: CallOptions,
  ): Promise<Output<P>>;
  /** Calls a query or mutation that needs no input. */
  call<P extends OptionalInputPath>(path: P, input?: Input<P>, options?: CallOptions): Promise<Output<P>>;
  /** Calls a query or mutation by its path. */
  call<P extends Path>(path: P, input: Input<P>, options?: CallOptions): Promise<Output<P>>;
  /** Sends a command to the car with this id or VIN. The name decides the parameters' type. */
  command<Name extends CommandName>(
    vehicle: number | string,
    name: Name,
    ...args: Arguments<CommandParams<Name>, CommandOptions>
  ): Promise<Output<'commands.send'>>;
  /** Fetches a list's pages as they are asked for. `limit` is the size of a page. */
  pages<P extends PagedPath>(
    path: P,
    ...args: Arguments<Input<P>, CallOptions>
  ): AsyncGenerator<Output<P>, void>;
  /** Runs a GraphQL query or mutation. Any error in the reply is thrown. */
  graphql<Result = unknown, Variables = Record<string, unknown>>(
    document: GraphqlDocument<Result, Variables>,
    ...args: Arguments<NoInfer<Variables>, CallOptions>
  ): Promise<Result>;
}

export type Client = Methods & Helpers;

/** Other procedures ignore the header, so it does not make them safe to repeat. */
function hasIdempotencyKey(path: Path, input: unknown, options?: CallOptions): boolean {
  if (!KEYED_PATHS.includes(path)) return false;
  const inInput = typeof input === 'object' && input && 'idempotency_key' in input && input.idempotency_key;
  return Boolean(inInput || new Headers(options?.headers).get('idempotency-key'));
}

/** Only the cursor is taken from the link, so the key goes to no address but the client's own. */
function nextCursor(headers: Headers): string | undefined {
  const query = /<[^>?]*\?([^>]*)>\s*;\s*rel="?next\b/.exec(headers.get('link') ?? '')?.[1];
  return JSON.parse(new URLSearchParams(query).get('input') ?? '{}').after;
}

export function createClient(clientOptions: ClientOptions): Client {
  const transport = new Transport(clientOptions);

  async function request<P extends Path>(
    path: P,
    input?: unknown,
    options?: CallOptions,
  ): Promise<Answer<Output<P>>> {
    const type = PROCEDURE_TYPES[path];
    if (!type || type === 'subscription') throw new TypeError(`${path} is not a query or a mutation.`);
    if (type === 'query') return transport.request(trpcGet(path, input), 'always', options);
    const outgoing = { path: `/trpc/${path}`, body: JSON.stringify(input ?? {}) };
    return transport.request(
      outgoing,
      hasIdempotencyKey(path, input, options) ? 'always' : 'if-refused',
      options,
    );
  }

  async function call<P extends Path>(path: P, input?: unknown, options?: CallOptions): Promise<Output<P>> {
    return (await request(path, input, options)).data;
  }

  function command(
    vehicle: number | string,
    name: string,
    params?: unknown,
    options: CommandOptions = {},
  ): Promise<Output<'commands.send'>> {
    const { wake, idempotencyKey } = options;
    return call(
      'commands.send',
      { vehicle_id: vehicle, command: name, params, wake, idempotency_key: idempotencyKey },
      options,
    );
  }

  async function* pages<P extends PagedPath>(
    path: P,
    input: { limit?: number; offset?: number } = {},
    options?: CallOptions,
  ): AsyncGenerator<Output<P>, void> {
    const limit = input.limit ?? PAGE_SIZE;
    let position: { offset?: number; after?: string } = { offset: input.offset };
    for (;;) {
      const { data: page, headers } = await request(path, { ...input, limit, ...position }, options);
      const size = page.length;
      if (size > 0) yield page;
      if (CURSOR_PATHS.includes(path)) {
        const after = nextCursor(headers);
        if (!after) return;
        position = { after, offset: undefined };
      } else {
        if (size === 0 || size < limit) return;
        position = { offset: (position.offset ?? 0) + limit };
      }
    }
  }

  async function graphql<Result>(
    document: GraphqlDocument<Result, never>,
    variables?: unknown,
    options?: CallOptions,
  ): Promise<Result> {
    const query = textOf(document);
    // One field of a mutation may have run before another was refused.
    const repeatable = /\bmutation\b/.test(query) ? 'never' : 'always';
    const outgoing = { path: '/graphql', body: JSON.stringify({ query, variables }) };
    return (await transport.request<Result>(outgoing, repeatable, options)).data;
  }

  const methods = createMethods({
    call: (path) => (input, options) => call(path, input, options),
    stream: (path) => (input, options) => subscribe(transport, path, input, options),
  });
  return { call, command, pages, graphql, ...methods };
}
