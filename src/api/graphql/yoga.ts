import type { AnyTRPCRouter } from '@trpc/server';
import { type DocumentNode, type ExecutionResult, GraphQLError } from 'graphql';
import { createYoga, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import type { Logger } from 'pino';
import { presentError } from './errors.js';
import { checkDocumentSize, checkOperation, NO_OPERATION, validateDocument } from './limits.js';
import { buildSchema, type GraphContext } from './schema.js';

export type Yoga = YogaServerInstance<GraphContext, object>;

const CACHED_DOCUMENTS = 200;
const CACHED_QUERY_LENGTH = 10_000;

/** In place of Yoga's own, which counts its entries but would hold a thousand queries of a megabyte. */
class DocumentCache extends Map<string, DocumentNode> {
  override set(query: string, document: DocumentNode): this {
    if (this.size >= CACHED_DOCUMENTS) this.clear();
    return query.length <= CACHED_QUERY_LENGTH ? super.set(query, document) : this;
  }
}

const useLimits: Plugin = {
  onParse({ parseFn, setParseFn }) {
    setParseFn((source, options) => {
      checkDocumentSize(source);
      return parseFn(source, options);
    });
  },
  onValidate({ setValidationFn }) {
    setValidationFn(validateDocument);
  },
  onExecute: ({ args }) => checkOperation(args),
  onSubscribe() {
    throw new GraphQLError('Subscribe over a WebSocket to this URL, with graphql-ws.', {
      extensions: { http: { status: 400 } },
    });
  },
};

/** Yoga takes the reply's status and headers from an error's `http` extension, which it does not send. */
function withHttp(error: GraphQLError, http: object): GraphQLError {
  return Object.assign(error, { extensions: { ...error.extensions, http } });
}

/** For a request that did not run. With `spec`, a client that accepts only application/json gets 200. */
function refusal(thrown: GraphQLError, log: Logger): GraphQLError {
  if (thrown.extensions.code === 'OPERATION_RESOLUTION_FAILURE')
    return refusal(new GraphQLError(NO_OPERATION), log);
  if (thrown.originalError instanceof SyntaxError)
    return refusal(withHttp(new GraphQLError('A URL parameter is not valid JSON.'), { status: 400 }), log);
  const shown = presentError(thrown, log);
  const { status } = shown.extensions;
  return withHttp(shown, thrown.extensions.http ?? { status, spec: status === 400 });
}

function present({ errors = [], ...result }: ExecutionResult, log: Logger): ExecutionResult {
  if (result.data === undefined) return { errors: errors.map((error) => refusal(error, log)) };
  const shown = errors.map((error) => presentError(error, log));
  // The status stays, since other fields may have answered. The header gives the longest wait.
  const wait = shown.reduce(
    (most, { extensions }) => Math.max(most, Number(extensions.retry_after_s ?? 0)),
    0,
  );
  if (shown[0] && wait > 0) withHttp(shown[0], { headers: { 'retry-after': String(Math.ceil(wait)) } });
  return { ...result, errors: shown };
}

/** Reads, checks and runs operations over HTTP. The WebSocket uses its reading and checks. */
export function createEngine(router: AnyTRPCRouter, log: Logger, endpoint: string): Yoga {
  const useErrors: Plugin = {
    onResultProcess({ result, setResult }) {
      if ('errors' in result && result.errors) setResult(present(result, log));
    },
  };
  return createYoga<GraphContext, object>({
    schema: buildSchema(router),
    graphqlEndpoint: endpoint,
    plugins: [useLimits, useErrors],
    parserAndValidationCache: {
      documentCache: new DocumentCache(),
      errorCache: { get: () => undefined, set() {} },
    },
    // `useErrors` does this, with the codes that REST gives.
    maskedErrors: false,
    // The server checks Origin and Host and answers CORS for every transport.
    cors: false,
    graphiql: false,
    landingPage: false,
    logging: false,
    multipart: false,
  });
}
