import { createHash, createHmac } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { buffer } from 'node:stream/consumers';

export const SECRET = 'stand-in/Secret+Key';
const sha256 = (data: string | Buffer) => createHash('sha256').update(data).digest('hex');
const encode = (text: string) =>
  encodeURIComponent(text).replace(/[!'()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);

/** Signature Version 4, worked out here without the library that signs. */
function isSigned({ method, headers }: IncomingMessage, url: URL, body: Buffer) {
  const [, scope, names, signature] =
    /^AWS4-HMAC-SHA256 Credential=KEYID\/(\d{8}\/eu-test-1\/s3\/aws4_request), ?SignedHeaders=(\S+), ?Signature=(\w+)$/.exec(
      headers.authorization ?? '',
    ) ?? [];
  if (!scope || !names?.includes('host')) return false;
  const query = [...url.searchParams].map((pair) => pair.map(encode).join('=')).sort();
  const lines = names.split(';').map((name) => `${name}:${headers[name]}\n`);
  const request = [method, url.pathname, query.join('&'), lines.join(''), names, sha256(body)].join('\n');
  const text = ['AWS4-HMAC-SHA256', headers['x-amz-date'], scope, sha256(request)].join('\n');
  let key: Buffer = Buffer.from(`AWS4${SECRET}`);
  for (const part of [...scope.split('/'), text]) key = createHmac('sha256', key).update(part).digest();
  return key.toString('hex') === signature;
}

export async function startS3() {
  const objects = new Map<string, Buffer>();
  const uploads = new Map<string, Buffer[]>();
  const state = { partSizes: [] as number[], failsToComplete: false };
  const fault = (code: string) => `<Error><Code>${code}</Code><Message>${SECRET}</Message></Error>`;
  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? '', 'http://localhost');
    const body = await buffer(request);
    const { pathname: key, searchParams: query } = url;
    const uploadId = query.get('uploadId') ?? '';
    const parts = uploads.get(uploadId);
    if (!isSigned(request, url, body)) return response.writeHead(403).end(fault('SignatureDoesNotMatch'));
    if (query.has('uploads')) {
      const id = `${sha256(key)}+/=`;
      uploads.set(id, []);
      return response.end(
        `<InitiateMultipartUploadResult><UploadId>${id}</UploadId></InitiateMultipartUploadResult>`,
      );
    }
    if (request.method === 'DELETE') {
      if (parts) uploads.delete(uploadId);
      else objects.delete(key);
      return response.writeHead(204).end();
    }
    if (parts && request.method === 'PUT') {
      parts[Number(query.get('partNumber')) - 1] = body;
      state.partSizes.push(body.length);
      return response.writeHead(200, { etag: `"${sha256(body)}"` }).end();
    }
    if (parts) {
      const listed = [...String(body).matchAll(/<ETag>"(\w+)"/g)].map((match) => match[1]);
      if (state.failsToComplete || listed.join() !== parts.map(sha256).join())
        return response.end(fault('InvalidPart'));
      objects.set(key, Buffer.concat(parts));
      uploads.delete(uploadId);
      return response.end('<CompleteMultipartUploadResult></CompleteMultipartUploadResult>');
    }
    const object = objects.get(key);
    if (!object) return response.writeHead(404).end(fault('NoSuchKey'));
    return response.writeHead(200, { 'content-length': object.length }).end(object);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    objects,
    uploads,
    state,
    env: {
      BACKUP_S3_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      BACKUP_S3_REGION: 'eu-test-1',
      BACKUP_S3_BUCKET: 'cars',
      BACKUP_S3_ACCESS_KEY_ID: 'KEYID',
      BACKUP_S3_SECRET_ACCESS_KEY: SECRET,
    },
    stop() {
      server.close();
      server.closeAllConnections();
    },
  };
}
