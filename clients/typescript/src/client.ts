import { PROCEDURE_TYPES } from './generated/paths.js';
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
  StreamOptions,
  SubscriptionPath,
  TypedDocument,
} from './types.js';

const PAGE_SIZE = 100;

type Method<P extends Path> = P extends SubscriptionPath
  ? (...args: Arguments<Input<P>, StreamOptions>) => AsyncGenerator<Output<P>, void>
  : (...args: Arguments<Input<P>, CallOptions>) => Promise<Output<P>>;

type NamesBelow<Prefix extends string, P = Path> = P extends `${Prefix}${infer Rest}`
  ? Rest extends `${infer Name}.${string}`
    ? Name
    : Rest
  : never;

type Methods<Prefix extends string = ''> = {
  [Name in NamesBelow<Prefix>]: `${Prefix}${Name}` extends infer P extends Path
    ? Method<P>
    : Methods<`${Prefix}${Name}.`>;
};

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

type Branch = Record<string, unknown>;

function attach(root: Branch, path: string, method: unknown): void {
  const names = path.split('.');
  let branch = root;
  for (const name of names.slice(0, -1)) {
    branch[name] ??= {};
    branch = branch[name] as Branch;
  }
  branch[names.at(-1) ?? path] = method;
}

export function createClient(clientOptions: ClientOptions): Client {
  const transport = new Transport(clientOptions);

  async function call(path: Path, input?: unknown, options?: CallOptions): Promise<unknown> {
    const type = PROCEDURE_TYPES[path];
    if (!type || type === 'subscription') throw new TypeError(`${path} is not a query or a mutation.`);
    const outgoing =
      type === 'query' ? trpcGet(path, input) : { path: `/trpc/${path}`, body: JSON.stringify(input ?? {}) };
    return (await transport.request(outgoing, options)).result?.data;
  }

  function command(
    vehicle: number | string,
    name: string,
    params?: unknown,
    options: CommandOptions = {},
  ): Promise<unknown> {
    const { wake, idempotencyKey } = options;
    return call(
      'commands.send',
      { vehicle_id: vehicle, command: name, params, wake, idempotency_key: idempotencyKey },
      options,
    );
  }

  async function* pages(
    path: PagedPath,
    input: { limit?: number; offset?: number } = {},
    options?: CallOptions,
  ): AsyncGenerator<unknown[]> {
    const limit = input.limit ?? PAGE_SIZE;
    for (let offset = input.offset ?? 0; ; offset += limit) {
      const page = (await call(path, { ...input, limit, offset }, options)) as unknown[];
      const size = page.length;
      if (size > 0) yield page;
      if (size === 0 || size < limit) return;
    }
  }

  async function graphql(query: string, variables?: unknown, options?: CallOptions): Promise<unknown> {
    return (
      await transport.request({ path: '/graphql', body: JSON.stringify({ query, variables }) }, options)
    ).data;
  }

  const client: Branch = { call, command, pages, graphql };
  for (const [path, type] of Object.entries(PROCEDURE_TYPES)) {
    attach(client, path, (input?: unknown, options?: CallOptions & StreamOptions) =>
      type === 'subscription'
        ? subscribe(transport, trpcGet(path, input), options)
        : call(path as Path, input, options),
    );
  }
  return client as unknown as Client;
}
