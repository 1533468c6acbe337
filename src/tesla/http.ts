import { type IncomingHttpHeaders, type IncomingMessage, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { codeOf } from '../domain/errors.js';
import { teslaTimeout, teslaUnreachable } from './errors.js';

export interface TeslaReply {
  status: number;
  /** JSON, with integers beyond 2^53 as strings. Null for anything else. */
  body: unknown;
  text: string;
  headers: IncomingHttpHeaders;
}

interface HttpRequest {
  method: string;
  url: URL;
  headers?: Record<string, string>;
  body?: string | undefined;
  /** For the whole exchange, from the name lookup to the last byte. */
  timeoutSeconds: number;
  ca?: Buffer | undefined;
}

const MAX_REPLY_BYTES = 16 * 2 ** 20;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export function parseExactJson(text: string): unknown {
  const isBig = (token: string): boolean => /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token));
  try {
    // Only valid JSON is scanned: the pattern is slow on strings that never end.
    const parsed: unknown = JSON.parse(text);
    if (!/\d{16}/.test(text)) return parsed;
    return JSON.parse(text.replace(STRING_OR_NUMBER, (token) => (isBig(token) ? `"${token}"` : token)));
  } catch {
    return null;
  }
}

async function readText(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size > MAX_REPLY_BYTES) throw Object.assign(new Error('Too large'), { code: 'REPLY_TOO_LARGE' });
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString('utf8');
}

/**
 * One request on a connection of its own, so that a failure tells whether the request can have arrived.
 * Redirects are not followed: they would carry the token elsewhere.
 */
export async function exchange(request: HttpRequest): Promise<TeslaReply> {
  const { method, url, headers, body, timeoutSeconds, ca } = request;
  const secure = url.protocol === 'https:';
  const signal = AbortSignal.timeout(Math.ceil(timeoutSeconds * 1000));
  let connected = false;
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        method,
        signal,
        ca,
        agent: false,
        headers: { 'user-agent': 'Voltrail', accept: 'application/json', ...headers },
      };
      (secure ? tlsRequest : plainRequest)(url, options, resolve)
        .on('socket', (socket) =>
          socket.once(secure ? 'secureConnect' : 'connect', () => {
            connected = true;
          }),
        )
        .on('error', reject)
        .end(body);
    });
    const status = response.statusCode ?? 502;
    const said = await readText(response);
    // A refusal may quote the token, and its words go into replies and the log of calls.
    const token = headers?.authorization?.replace(/^Bearer /, '');
    const text = token && status >= 300 ? said.replaceAll(token, '[token]') : said;
    return { status, headers: response.headers, text, body: parseExactJson(text) };
  } catch (error) {
    const details = { may_have_run: connected };
    if (signal.aborted)
      throw teslaTimeout(`${url.host} did not answer within ${timeoutSeconds} s.`, { details });
    const code = codeOf(error) ?? 'connection failed';
    const hint = /CERT|SIGNATURE/.test(code)
      ? ' A command proxy needs a certificate that names this host, given in VEHICLE_COMMAND_PROXY_CA_FILE.'
      : '';
    throw teslaUnreachable(`No answer from ${url.host} (${code}).${hint}`, { details });
  }
}
