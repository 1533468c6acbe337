import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import type { FastifyReply } from 'fastify';
import { badRequest } from '../../domain/errors.js';
import type { OutgoingFile } from '../../platform/procedure/index.js';
import { bodyTooLarge } from '../http/body.js';

export async function* uploadedBytes(request: IncomingMessage, limit: number): AsyncGenerator<Uint8Array> {
  if (Number(request.headers['content-length']) > limit) throw bodyTooLarge(limit);
  let size = 0;
  try {
    for await (const chunk of request.iterator({ destroyOnReturn: false })) {
      size += chunk.length;
      if (size > limit) break;
      yield chunk;
    }
  } catch {
    throw badRequest('The upload was cut off.');
  } finally {
    request.resume();
  }
  if (size > limit) throw bodyTooLarge(limit);
}

function attachment(filename: string): string {
  const plain = filename.replace(/[^\w.-]+/g, '_');
  const encoded = [...Buffer.from(filename)].map((byte) => `%${byte.toString(16).padStart(2, '0')}`).join('');
  return `attachment; filename="${plain}"${plain === filename ? '' : `; filename*=UTF-8''${encoded}`}`;
}

/** A failure before the first byte is an ordinary error. A later one cuts the connection, so no part looks whole. */
export async function sendAttachment(reply: FastifyReply, file: OutgoingFile): Promise<FastifyReply> {
  const body = Readable.from(reply.request.method === 'HEAD' ? [] : file.open(), { objectMode: false });
  await new Promise((resolve, reject) =>
    body.once('readable', resolve).once('end', resolve).once('error', reject),
  );
  reply.type(file.contentType).header('content-disposition', attachment(file.filename));
  reply.header('cache-control', 'no-store');
  if (file.size !== undefined) reply.header('content-length', file.size);
  return reply.send(body.readableEnded ? '' : body);
}
