import type { FastifyRequest } from 'fastify';
import { KEY_PREFIX } from '../../features/accounts/index.js';
import type { Context } from '../../platform/procedure/index.js';
import { createContext } from '../context.js';
import type { Guards } from '../needs.js';

function basicPassword(authorization: string): string | undefined {
  const encoded = /^Basic +(\S+)$/i.exec(authorization)?.[1];
  return encoded && /:(.*)/.exec(Buffer.from(encoded, 'base64').toString())?.[1];
}

/** A key may also come as Basic's password or as `?token=`. The gate sees each as a Bearer key. */
export function contextOf(guards: Guards, { raw, headers, query }: FastifyRequest): Context {
  const { authorization = '' } = headers;
  const { token } = query as { token?: unknown };
  const given = [/^Bearer +(\S+)$/i.exec(authorization)?.[1], basicPassword(authorization), token].filter(
    (one): one is string => typeof one === 'string' && one !== '',
  );
  // A proxy in front may have a password of its own.
  const key = given.find((one) => one.startsWith(KEY_PREFIX)) ?? given[0];
  return createContext(guards, raw, 'rest', key ? { authorization: `Bearer ${key}` } : undefined);
}
