import type { IncomingMessage } from 'node:http';
import { isDeepStrictEqual } from 'node:util';
import type { FastifyRequest } from 'fastify';
import { badRequest, messageOf } from '../../domain/errors.js';
import type { Context } from '../../platform/procedure/index.js';
import type { ProcedureInfo } from '../../platform/procedure/list.js';
import { type ParsedRoute, takesBody } from '../../platform/procedure/routes.js';
import { bodyLimitOf, DEFAULT_BODY_LIMIT, hasBody, readBody } from '../http/body.js';
import { coerce, type UrlValue } from './coerce.js';

type Unread = NonNullable<Context['unread']>;

/**
 * A procedure's input from a request: the path wins over the body, and the body over the query string.
 * What does not get into it is left in `context.unread`.
 */
export async function readInput(
  context: Context,
  request: FastifyRequest,
  { input, meta }: ProcedureInfo,
  route: ParsedRoute,
): Promise<object> {
  const unread: Unread = route.method === 'GET' && hasBody(request.raw) ? await unreadBody(request.raw) : [];
  const fromUrl = (values: unknown): object => {
    const fields = Object.entries(values as Record<string, UrlValue>).flatMap(([name, value]) => {
      if (input && Object.hasOwn(input.shape, name)) return [[name, coerce(input.shape[name], value)]];
      if (!takesBody(route)) return [[name, value]];
      // A loose object is to get the body as it was sent, without stray query keys.
      unread.push([name, value]);
      return [];
    });
    return Object.fromEntries(fields);
  };
  const body =
    route.method === 'GET' || meta.transfer === 'upload'
      ? {}
      : parseBody(await readBody(request.raw, bodyLimitOf(meta)));
  const query = fromUrl(request.query);
  const merged: Record<string, unknown> = { ...query, ...body, ...fromUrl(request.params) };
  for (const [name, value] of [...Object.entries(query), ...Object.entries(body)]) {
    if (!isDeepStrictEqual(value, merged[name])) unread.push([name, value]);
  }
  context.unread = unread;
  return merged;
}

/** The fields in the body of a GET, or `body` for one that has none to name. */
export function unreadBody(request: IncomingMessage): Promise<Unread> {
  return readBody(request, DEFAULT_BODY_LIMIT)
    .then((text) => Object.entries(parseBody(text)))
    .catch((): Unread => [['body', null]]);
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
