import { STATUS_CODES } from 'node:http';
import { z } from 'zod';
import type { oas31 } from 'zod-openapi';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { type ParsedRoute, takesBody } from '../../platform/procedure/routes.js';

/** A procedure at one of its routes. */
export interface Operation {
  id: string;
  procedure: ProcedureInfo;
  route: ParsedRoute;
}

export const ErrorBody = z.object({
  error: z.string().describe('For people. The wording may change'),
  code: z.string().describe('For programs. Stable'),
  details: z.unknown().optional().describe('For invalid input, `fields` lists each field and its fault'),
});

export const FILE_CONTENT: oas31.ContentObject = {
  'application/octet-stream': { schema: { type: 'string', format: 'binary' } },
};

const STREAM_DESCRIPTION =
  "Server-sent events. The schema's `event` field is the event's name, and its other fields are the JSON data. " +
  'A failure in mid-stream is an `error` event with `{error, code}`, and ends the stream.';

/** The generator calls every success a 200 with JSON. */
export function successResponse(
  { type, meta }: ProcedureInfo,
  generated: oas31.ResponseObject,
): oas31.ResponsesObject {
  if (type === 'subscription') {
    const content = { 'text/event-stream': generated.content?.['application/json'] };
    return { 200: { description: STREAM_DESCRIPTION, content } };
  }
  if (meta.transfer === 'download') return { 200: { description: 'The file', content: FILE_CONTENT } };
  const { status = 200 } = meta;
  const description = STATUS_CODES[status];
  if (status !== 302) return { [status]: { ...generated, description } };
  return {
    200: { ...generated, description: 'With `Prefer: return=representation`' },
    302: { description, headers: { Location: { schema: { type: 'string' } } } },
  };
}

function errorStatuses({ procedure: { meta }, route }: Operation): number[] {
  const { who, resources } = meta.access;
  return [
    400,
    ...(who === 'anyone' ? [] : [401, 403]),
    ...(meta.feature || resources.some(({ filter }) => !filter) ? [404] : []),
    ...(takesBody(route) ? [413] : []),
    ...[429, 500, 503],
    ...(meta.needsIdentity ? [501] : []),
    ...(meta.errors ?? []),
  ];
}

function nameOf(status: number): string {
  return STATUS_CODES[status]?.replace(/\W/g, '') ?? `Status${status}`;
}

export function errorResponses(operation: Operation): oas31.ResponsesObject {
  return Object.fromEntries(
    errorStatuses(operation).map((status) => [status, { $ref: `#/components/responses/${nameOf(status)}` }]),
  );
}

/** The responses that `errorResponses` refers to. */
export function sharedResponses(operations: Operation[]): Record<string, oas31.ResponseObject> {
  const statuses = [...new Set(operations.flatMap(errorStatuses))].sort((a, b) => a - b);
  return Object.fromEntries(statuses.map((status) => [nameOf(status), errorResponse(status)]));
}

function errorResponse(status: number): oas31.ResponseObject {
  const retryAfter: oas31.HeaderObject = { description: 'Seconds to wait', schema: { type: 'integer' } };
  return {
    description: STATUS_CODES[status] ?? 'Error',
    ...(status === 429 && { headers: { 'Retry-After': retryAfter } }),
    ...(status === 400 && { headers: { 'Ignored-Fields': { $ref: '#/components/headers/Ignored-Fields' } } }),
    content: { 'application/json': { schema: { $ref: '#/components/schemas/Error' } } },
  };
}
