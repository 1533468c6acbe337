import { createMethods } from './generated/methods.js';
import { PROCEDURE_TYPES } from './generated/paths.js';
import type { Methods } from './methods.js';
import { subscribe } from './subscribe.js';
import { Transport, trpcGet } from './transport.js';
import type {
  Arguments,
  CallOptions,
  ClientOptions,
  CommandName,
  CommandOptions,
  CommandParams,
  Input,
  Output,
  PagedPath,
  Path,
  TypedDocument,
} from './types.js';

const PAGE_SIZE = 100;

interface Helpers {
  /** Calls a query or mutation by its path. */
  call<P extends Path>(path: P, input?: Input<P>, options?: CallOptions): Promise<Output<P>>;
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
    document: TypedDocument<Result, Variables>,
    ...args: Arguments<NoInfer<Variables>, CallOptions>
  ): Promise<Result>;
}

export type Client = Methods & Helpers;

export function createClient(clientOptions: ClientOptions): Client {
  const transport = new Transport(clientOptions);

  async function call<P extends Path>(path: P, input?: unknown, options?: CallOptions): Promise<Output<P>> {
    const type = PROCEDURE_TYPES[path];
    if (!type || type === 'subscription') throw new TypeError(`${path} is not a query or a mutation.`);
    const outgoing =
      type === 'query' ? trpcGet(path, input) : { path: `/trpc/${path}`, body: JSON.stringify(input ?? {}) };
    return transport.request(outgoing, options);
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
    for (let offset = input.offset ?? 0; ; offset += limit) {
      const page = await call(path, { ...input, limit, offset }, options);
      const size = page.length;
      if (size > 0) yield page;
      if (size === 0 || size < limit) return;
    }
  }

  async function graphql<Result>(query: string, variables?: unknown, options?: CallOptions): Promise<Result> {
    return transport.request({ path: '/graphql', body: JSON.stringify({ query, variables }) }, options);
  }

  const methods = createMethods({
    call: (path) => (input, options) => call(path, input, options),
    stream: (path) => (input, options) => subscribe(transport, path, input, options),
  });
  return { call, command, pages, graphql, ...methods };
}
