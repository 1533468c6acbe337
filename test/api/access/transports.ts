import { once } from 'node:events';
import { type IncomingMessage, request } from 'node:http';
import { text } from 'node:stream/consumers';
import WebSocket from 'ws';
import { type CallField, graphOf } from '../../../src/api/graphql/graph.js';
import { fieldNameOf } from '../../../src/api/graphql/names.js';
import type { Field, Shape } from '../../../src/api/graphql/shapes.js';
import { listProcedures, type ProcedureInfo } from '../../../src/platform/procedure/list.js';
import { replaceParameters, routesOf, takesBody } from '../../../src/platform/procedure/routes.js';
import { appRouter } from '../../support/procedures.js';
import type { Input } from './inputs.js';

export const procedures = listProcedures(appRouter);
const fields = new Map(
  graphOf(procedures)
    .calls.filter(({ on }) => ['Query', 'Mutation', 'Subscription'].includes(on))
    // The procedure's own field. Its connection, lookup and typed commands make the same call.
    .filter(({ name, procedure }) => name === fieldNameOf(procedure))
    .map((field) => [field.procedure.path, field]),
);

function graphqlArguments(args: Field[], input: Input): string {
  return args
    .flatMap(({ key, name, shape }) => (key in input ? [`${name}: ${literal(input[key], shape)}`] : []))
    .join(', ');
}

function literal(value: unknown, shape?: Shape): string {
  if (Array.isArray(value)) {
    return `[${value.map((item) => literal(item, shape?.kind === 'list' ? shape.item.shape : undefined))}]`;
  }
  if (shape?.kind === 'enum') return String(value);
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  if (shape?.kind === 'input') return `{${graphqlArguments(shape.fields, value as Input)}}`;
  return `{${Object.entries(value).map(([key, each]) => `${key}: ${literal(each)}`)}}`;
}

function graphqlQuery({ path, type }: ProcedureInfo, input: Input): string {
  const { name, args, result } = fields.get(path) as CallField;
  const isWhole = args.length === 1 && args[0]?.key === 'input' && !('input' in input);
  const given = graphqlArguments(args, isWhole ? { input } : input);
  let { shape } = result;
  while (shape.kind === 'list') shape = shape.item.shape;
  const selection = shape.kind === 'object' || shape.kind === 'union' ? '{ __typename }' : '';
  return `${type} { ${name}${given && `(${given})`} ${selection} }`;
}

/** A WebSocket whose replies are matched to requests by id. */
class Socket {
  private readonly waiting = new Map<string | undefined, (reply: string) => void>();
  private readonly socket: WebSocket;
  private readonly ready: Promise<unknown>;
  /** The answer to every call when the socket is refused as a whole. */
  private readonly closed: Promise<string>;
  private calls = 0;

  constructor(url: string, headers: Record<string, string>, protocol?: string) {
    this.socket = new WebSocket(url.replace('http', 'ws'), protocol, { headers });
    this.socket.on('message', (data) => this.waiting.get(JSON.parse(String(data)).id)?.(String(data)));
    this.closed = new Promise((resolve) => {
      this.socket.on('close', (_, reason) => resolve(JSON.stringify({ code: String(reason) })));
      this.socket.on('unexpected-response', (_, response) => resolve(text(response)));
      this.socket.on('error', (error) => resolve(error.message));
    });
    this.ready = new Promise((resolve) => this.socket.once('open', resolve)).then(
      () => protocol && this.exchange(undefined, { type: 'connection_init' }),
    );
  }

  call(message: object): Promise<string> {
    return Promise.race([this.closed, this.ready.then(() => this.exchange(String(++this.calls), message))]);
  }

  close(): void {
    this.socket.terminate();
  }

  private exchange(id: string | undefined, message: object): Promise<string> {
    this.socket.send(JSON.stringify({ id, ...message }));
    return new Promise((resolve) =>
      this.waiting.set(id, (reply) => {
        this.waiting.delete(id);
        resolve(reply);
      }),
    );
  }
}

/** One caller, on every transport. */
export class Client {
  private trpcSocket: Socket | undefined;
  private graphqlSocket: Socket | undefined;

  constructor(
    private readonly url: string,
    private readonly headers: Record<string, string>,
  ) {}

  /** The text of each reply, by transport. For a subscription, REST and tRPC over HTTP are SSE. */
  async callEverywhere(procedure: ProcedureInfo, input: Input): Promise<[string, string][]> {
    const { path, type, meta } = procedure;
    const query = graphqlQuery(procedure, input);
    this.trpcSocket ??= new Socket(`${this.url}/api/v1/trpc`, this.headers);
    this.graphqlSocket ??= new Socket(`${this.url}/api/v1/graphql`, this.headers, 'graphql-transport-ws');
    const replies: Record<string, Promise<string>> = {
      'tRPC HTTP': this.trpc(type, `${path}?`, input),
      'tRPC WebSocket': this.trpcSocket.call({ method: type, params: { path, input } }),
      'graphql-ws': this.graphqlSocket.call({ type: 'subscribe', payload: { query } }),
    };
    for (const [index, route] of routesOf(meta).entries()) {
      replies[`REST ${route.method} ${route.path}`] = this.rest(procedure, input, index);
    }
    if (type !== 'subscription') {
      const batch = this.trpc(type, `${path},${path}?batch=1&`, { 0: input, 1: input });
      // The second call, which a check made once per request would miss.
      replies['tRPC batch'] = batch.then((reply) => JSON.stringify(JSON.parse(reply)[1]) ?? reply);
      replies['GraphQL HTTP'] = this.http('POST', '/graphql', { query });
    }
    return Promise.all(
      Object.entries(replies).map(async ([name, reply]): Promise<[string, string]> => [name, await reply]),
    );
  }

  rest({ meta }: ProcedureInfo, input: Input, routeIndex = 0): Promise<string> {
    const route = routesOf(meta)[routeIndex];
    if (!route) throw new Error(`${meta.route} has no alias ${routeIndex}.`);
    const path = replaceParameters(route.path, (name) => encodeURIComponent(String(input[name] ?? 1)));
    if (takesBody(route)) return this.http(route.method, path, input);
    const query = Object.entries(input).flatMap(([key, value]) =>
      [value].flat().map((each): [string, string] => [key, String(each)]),
    );
    return this.http(route.method, `${path}?${new URLSearchParams(query)}`);
  }

  trpc(type: string, target: string, input: Input): Promise<string> {
    if (type === 'mutation') return this.http('POST', `/trpc/${target}`, input);
    return this.http('GET', `/trpc/${target}input=${encodeURIComponent(JSON.stringify(input))}`);
  }

  close(): void {
    this.trpcSocket?.close();
    this.graphqlSocket?.close();
  }

  // Not fetch, which costs several times as much per call.
  private async http(method: string, path: string, body?: object): Promise<string> {
    const headers = { ...this.headers, ...(body && { 'content-type': 'application/json' }) };
    const sent = request(`${this.url}/api/v1${path}`, { method, headers }).end(body && JSON.stringify(body));
    const [response] = (await once(sent, 'response')) as [IncomingMessage];
    return text(response);
  }
}

/** The API's error code in a reply of any transport, or the whole reply when it has none. */
export function codeIn(reply: string): string {
  return reply.match(/"code":"(\w+)"/)?.[1] ?? reply;
}
