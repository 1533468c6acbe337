import { type ExecutionResult, execute, GraphQLError } from 'graphql';
import { createYoga, type GraphQLParams, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import type { Context } from '../../platform/procedure/index.js';
import type { Operations } from './operations.js';

interface ServerContext {
  ctx: Context;
}

export type Yoga = YogaServerInstance<ServerContext, object>;

/** Yoga speaks GraphQL over HTTP (parameters, media types, statuses); `operations` decides what may run. */
export function createHttpHandler(operations: Operations, endpoint: string): Yoga {
  function refusal(message: string, http: object): GraphQLError {
    return withHttp(operations.present([new GraphQLError(message)])[0] as GraphQLError, http);
  }

  async function run(params: GraphQLParams, method: string, ctx: Context): Promise<ExecutionResult> {
    const prepared = operations.prepare({ ...params, query: params.query ?? '' });
    if ('errors' in prepared) {
      // With `spec`, a client that accepts only application/json gets 200, as the specification asks.
      const errors = prepared.errors.map((error) => {
        const { status } = error.extensions;
        return withHttp(error, { status, spec: status === 400 });
      });
      return { errors };
    }
    if (prepared.type === 'subscription') {
      return {
        errors: [refusal('Subscribe over a WebSocket to this URL, with graphql-ws.', { status: 400 })],
      };
    }
    if (prepared.type === 'mutation' && method !== 'POST') {
      return {
        errors: [refusal('A mutation needs a POST request.', { status: 405, headers: { allow: 'POST' } })],
      };
    }
    return withRetryAfter(operations.presentResult(await execute({ ...prepared.args, contextValue: ctx })));
  }

  /** Sees only what Yoga throws while it reads the request. A SyntaxError is bad JSON in the query string. */
  function maskError(error: unknown): Error {
    if (error instanceof SyntaxError) return refusal('A URL parameter is not valid JSON.', { status: 400 });
    if (error instanceof GraphQLError)
      return refusal(error.message, error.extensions.http ?? { status: 400 });
    return withHttp(operations.present([error])[0] as GraphQLError, { status: 500 });
  }

  const useOperations: Plugin<object, ServerContext> = {
    onParams({ setParamsHandler, context }) {
      setParamsHandler(({ params, request }) => run(params, request.method, context.ctx));
    },
  };

  return createYoga<ServerContext, object>({
    graphqlEndpoint: endpoint,
    plugins: [useOperations],
    maskedErrors: { maskError },
    // The server checks Origin and Host and answers CORS for every transport.
    cors: false,
    graphiql: false,
    landingPage: false,
    logging: false,
    multipart: false,
    parserAndValidationCache: false,
  });
}

/** The status stays, since other fields may have answered. The header gives the longest wait. */
function withRetryAfter(result: ExecutionResult): ExecutionResult {
  const waitOf = (error: GraphQLError): number => Number(error.extensions.retry_after_s ?? 0);
  const longest = result.errors?.toSorted((a, b) => waitOf(b) - waitOf(a))[0];
  if (longest && waitOf(longest) > 0) {
    withHttp(longest, { headers: { 'retry-after': String(Math.ceil(waitOf(longest))) } });
  }
  return result;
}

/** Yoga takes the reply's status and headers from this extension, and does not send it. */
function withHttp(error: GraphQLError, http: object): GraphQLError {
  return Object.assign(error, { extensions: { ...error.extensions, http } });
}
