import type { AnyTRPCRouter } from '@trpc/server';
import {
  type DocumentNode,
  type ExecutionArgs,
  type ExecutionResult,
  GraphQLError,
  type GraphQLSchema,
  getOperationAST,
  getVariableValues,
  type OperationTypeNode,
  parse,
  validate,
} from 'graphql';
import type { Logger } from 'pino';
import { checkCost } from './cost.js';
import { presentError } from './errors.js';
import { checkDocumentSize, checkVariables, validationRules } from './limits.js';
import { buildSchema } from './schema.js';

export interface OperationRequest {
  query: string;
  operationName?: string | null;
  variables?: Record<string, unknown> | null;
}

export type Prepared = { type: OperationTypeNode; args: ExecutionArgs } | { errors: GraphQLError[] };

const CACHED_DOCUMENTS = 200;
const CACHED_QUERY_LENGTH = 10_000;
const ERRORS_SHOWN = 20;

/** Every check between a request and its execution. Both transports use it, so they refuse the same things. */
export class Operations {
  private schema: GraphQLSchema | undefined;
  private readonly validDocuments = new Map<string, DocumentNode>();

  constructor(
    private readonly router: AnyTRPCRouter,
    private readonly log: Logger,
  ) {}

  /** Never throws. The errors are ready to send. */
  prepare(request: OperationRequest): Prepared {
    try {
      return this.check(request);
    } catch (thrown) {
      return { errors: this.present(thrown instanceof AggregateError ? thrown.errors : [thrown]) };
    }
  }

  present(errors: readonly unknown[]): GraphQLError[] {
    return errors.map((error) => presentError(error, this.log));
  }

  presentResult(result: ExecutionResult): ExecutionResult {
    return result.errors ? { ...result, errors: this.present(result.errors) } : result;
  }

  private check({ query, operationName, variables }: OperationRequest): Prepared {
    // Built on first use, so that it adds nothing to the start.
    this.schema ??= buildSchema(this.router);
    const { schema } = this;
    checkVariables(variables);
    const document = this.validDocuments.get(query) ?? this.read(schema, query);
    const operation = getOperationAST(document, operationName);
    if (!operation) throw new GraphQLError('Give an operationName that names one operation of the query.');
    const values = getVariableValues(schema, operation.variableDefinitions ?? [], variables ?? {}, {
      maxErrors: ERRORS_SHOWN,
    });
    if (values.errors) throw new AggregateError(values.errors);
    checkCost(schema, document, operation, values.coerced);
    return {
      type: operation.operation,
      args: { schema, document, operationName, variableValues: variables },
    };
  }

  private read(schema: GraphQLSchema, query: string): DocumentNode {
    checkDocumentSize(query);
    const document = parse(query);
    const errors = validate(schema, document, validationRules, { maxErrors: ERRORS_SHOWN });
    if (errors.length > 0) throw new AggregateError(errors);
    if (this.validDocuments.size >= CACHED_DOCUMENTS) this.validDocuments.clear();
    if (query.length <= CACHED_QUERY_LENGTH) this.validDocuments.set(query, document);
    return document;
  }
}
