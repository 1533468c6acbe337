import type { AnyTRPCRouter } from '@trpc/server';
import type { FastifyRequest } from 'fastify';
import { Kind, parse } from 'graphql';
import { listProcedures } from '../../platform/procedure/list.js';
import { fieldNameOf } from './names.js';

const LONGEST_BODY = 16_384;
const MOST_TOKENS = 500;

function queryOf({ method, query, body, headers }: FastifyRequest): unknown {
  if (method === 'GET') return (query as Record<string, unknown>).query;
  if (typeof body !== 'string' || body.length > LONGEST_BODY) return undefined;
  return headers['content-type']?.includes('application/graphql') ? body : JSON.parse(body).query;
}

/** Tells whether a request asks only for what needs no identity, such as signing in. The schema is not among that. */
export function publicRequests(router: AnyTRPCRouter): (request: FastifyRequest) => boolean {
  const open = listProcedures(router).filter(({ meta }) => meta.access.who === 'anyone');
  const names = new Set(open.map(fieldNameOf));
  return (request) => {
    try {
      const query = queryOf(request);
      if (typeof query !== 'string') return false;
      return parse(query, { maxTokens: MOST_TOKENS }).definitions.every(
        (definition) =>
          definition.kind === Kind.OPERATION_DEFINITION &&
          definition.selectionSet.selections.every(
            (one) => one.kind === Kind.FIELD && names.has(one.name.value),
          ),
      );
    } catch {
      return false;
    }
  };
}
