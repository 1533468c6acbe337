import type { FastifyRequest } from 'fastify';
import { badRequest, messageOf } from '../../domain/errors.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { type ParsedRoute, takesBody } from '../../platform/procedure/routes.js';
import { bodyLimitOf, readBody } from '../http/body.js';
import { coerce, type UrlValue } from './coerce.js';

/** A procedure's input from a request: the path wins over the body, and the body over the query string. */
export async function readInput(
  request: FastifyRequest,
  { input, meta }: ProcedureInfo,
  route: ParsedRoute,
): Promise<object> {
  const fromUrl = (values: unknown): object => {
    const fields = Object.entries(values as Record<string, UrlValue>).flatMap(([name, value]) => {
      if (input && Object.hasOwn(input.shape, name)) return [[name, coerce(input.shape[name], value)]];
      // A loose object is to get the body as it was sent, without stray query keys.
      return takesBody(route) ? [] : [[name, value]];
    });
    return Object.fromEntries(fields);
  };
  const body =
    route.method === 'GET' || meta.transfer === 'upload'
      ? {}
      : parseBody(await readBody(request.raw, bodyLimitOf(meta)));
  return { ...fromUrl(request.query), ...body, ...fromUrl(request.params) };
}

function parseBody(text: string): object {
  if (text.trim() === '') return {};
  let body: unknown;
  try {
    body = JSON.parse(text);
  } catch (error) {
    // V8 may quote the text around the fault, which may be a secret.
    const reason = messageOf(error).replace(/, (\.\.\.)?".*$/s, '');
    throw badRequest(`The request body is not valid JSON: ${reason}.`);
  }
  if (typeof body !== 'object' || Array.isArray(body)) throw badRequest('The body must be a JSON object.');
  return body ?? {};
}
