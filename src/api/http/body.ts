import type { IncomingMessage } from 'node:http';
import type { FastifyInstance } from 'fastify';
import { type AppError, badRequest, payloadTooLarge } from '../../domain/errors.js';
import { hasTooManyValues, MOST_JSON_VALUES } from '../../domain/json.js';
import type { ProcedureMeta } from '../../platform/procedure/index.js';

const KB = 1024;
const MB = 1024 * KB;

export const DEFAULT_BODY_LIMIT = MB;

const utf8 = new TextDecoder('utf-8', { fatal: true });

export function bodyLimitOf(meta: ProcedureMeta | undefined): number {
  return meta?.bodyLimitBytes ?? DEFAULT_BODY_LIMIT;
}

export function uploadLimitOf(meta: ProcedureMeta): number {
  return meta.bodyLimitBytes ?? 20 * 1024 * MB;
}

export function bodyTooLarge(limit: number): AppError {
  const size = limit >= MB ? `${limit / MB} MB` : `${limit / KB} KB`;
  return payloadTooLarge(`The request body is over the limit of ${size} (${limit} bytes).`);
}

/**
 * Leaves the bodies of this scope unread, for `readBody`, and takes them all for JSON: `curl -d` calls its
 * JSON a form. The Origin check, not the content type, is what keeps other sites' forms out.
 */
export function leaveBodiesUnread(scope: FastifyInstance): void {
  scope.removeAllContentTypeParsers();
  scope.addContentTypeParser('application/json', (_request, _payload, done) => done(null));
  scope.addHook('onRequest', (request, _reply, done) => {
    if (request.method !== 'GET') request.raw.headers['content-type'] = 'application/json';
    done();
  });
}

export function hasBody({ headers }: IncomingMessage): boolean {
  return Number(headers['content-length']) > 0 || headers['transfer-encoding'] !== undefined;
}

/** The rest of an oversized body is discarded, not cut off, so that the sender gets to read the refusal. */
export function readBody(request: IncomingMessage, limit: number): Promise<string> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers['content-length']) > limit) return reject(bodyTooLarge(limit));
    const chunks: Buffer[] = [];
    let size = 0;
    const collect = (chunk: Buffer): void => {
      size += chunk.length;
      chunks.push(chunk);
      if (size <= limit) return;
      request.off('data', collect).off('end', finish);
      chunks.length = 0;
      reject(bodyTooLarge(limit));
    };
    const finish = (): void => {
      try {
        const text = utf8.decode(Buffer.concat(chunks));
        if (hasTooManyValues(text))
          reject(payloadTooLarge(`The request body holds over ${MOST_JSON_VALUES} JSON values.`));
        else resolve(text);
      } catch {
        reject(badRequest('The request body is not UTF-8 text. Send JSON, uncompressed.'));
      }
    };
    request.on('data', collect).on('end', finish);
    request.on('error', () => reject(badRequest('The request body was cut off.')));
  });
}
