import { type IncomingMessage, request as plainRequest } from 'node:http';
import { type RequestOptions, request } from 'node:https';
import { text } from 'node:stream/consumers';
import type { TLSSocket } from 'node:tls';

export const DOMAIN = 'cars.voltrail.test';
export const OWNER = { 'x-forwarded-user': 'owner' };
export const BEHIND_LOGIN = { FORWARD_AUTH_HEADER: 'X-Forwarded-User', ADMIN_USERS: 'owner' };
export const BUILT_IN = { domain: DOMAIN, built_in: true, agree_to_terms: true };

/** A request to a port of this machine, as if the domain led there. Over TLS when `ca` is given. */
export function openAt(
  port: number,
  path: string,
  { headers, ...options }: RequestOptions = {},
  body?: object,
) {
  const host = options.servername ?? DOMAIN;
  const all = { host: '127.0.0.1', port, path, agent: false, ...options, headers: { host, ...headers } };
  return new Promise<IncomingMessage>((resolve, reject) =>
    (options.ca ? request : plainRequest)(all, resolve)
      .on('error', reject)
      .end(body && JSON.stringify(body)),
  );
}

export async function fetchAt(...args: Parameters<typeof openAt>) {
  const response = await openAt(...args);
  const serial = (response.socket as Partial<TLSSocket>).getPeerCertificate?.().serialNumber;
  return { status: response.statusCode, headers: response.headers, serial, body: await text(response) };
}
