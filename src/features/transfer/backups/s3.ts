import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';
import { AwsClient } from 'aws4fetch';
import { codeOf } from '../../../domain/errors.js';
import type { Config } from '../../../platform/config/index.js';
import { s3NotConfigured, storageFailed } from './errors.js';

const PART_BYTES = 8 * 1024 * 1024;
const MOST_PARTS = 10_000;
const ABORT_TIMEOUT_MS = 5000;

interface S3Request {
  query?: Record<string, string>;
  body?: Uint8Array<ArrayBuffer> | string;
  signal?: AbortSignal;
  mayBeMissing?: boolean;
}

/** Only the code: the rest of an error document repeats the access key and the signed request. */
function errorCodeIn(xml: string): string | undefined {
  return /<Error>.*?<Code>([\w.]{1,60})<\/Code>/s.exec(xml)?.[1];
}

/** A bucket of any S3-compatible service, addressed by path. */
export class S3Bucket {
  private readonly client: AwsClient;
  private readonly url: string;

  constructor(config: Config) {
    const {
      BACKUP_S3_BUCKET: bucket,
      BACKUP_S3_REGION: region,
      BACKUP_S3_ACCESS_KEY_ID: accessKeyId,
      BACKUP_S3_SECRET_ACCESS_KEY: secretAccessKey,
    } = config;
    if (!bucket || !accessKeyId || !secretAccessKey) throw s3NotConfigured();
    this.url = `${config.BACKUP_S3_ENDPOINT ?? `https://s3.${region}.amazonaws.com`}/${bucket}`;
    this.client = new AwsClient({ accessKeyId, secretAccessKey, region, service: 's3', retries: 4 });
  }

  /** Holds one part in memory at a time. The object appears only when all of it has arrived. */
  async put(key: string, path: string, signal: AbortSignal): Promise<void> {
    const started = await this.send('POST', key, { query: { uploads: '' }, signal });
    const uploadId = /<UploadId>([^<]+)</.exec(await started.text())?.[1];
    if (!uploadId) throw storageFailed('The answer of BACKUP_S3_ENDPOINT is not that of an S3 service.');
    try {
      const parts = await this.putParts(key, uploadId, path, signal);
      const body = `<CompleteMultipartUpload>${parts}</CompleteMultipartUpload>`;
      const answer = await (await this.send('POST', key, { query: { uploadId }, body, signal })).text();
      // S3 sends status 200 before it knows whether the parts can be joined.
      if (!answer.includes('<CompleteMultipartUploadResult'))
        throw storageFailed(`S3 did not complete the upload (${errorCodeIn(answer) ?? 'no reason given'}).`);
    } catch (error) {
      // Parts are billed until the upload is aborted. If that fails too, the first failure says more.
      const abort = { query: { uploadId }, signal: AbortSignal.timeout(ABORT_TIMEOUT_MS) };
      await this.send('DELETE', key, abort).catch(() => null);
      throw error;
    }
  }

  async size(key: string): Promise<number | null> {
    const response = await this.send('HEAD', key, { mayBeMissing: true });
    return response.ok ? Number(response.headers.get('content-length')) : null;
  }

  async *read(key: string): AsyncIterable<Uint8Array> {
    const { body } = await this.send('GET', key);
    try {
      if (body) yield* body;
    } catch (cause) {
      throw storageFailed('The download from S3 broke off.', { cause });
    }
  }

  async remove(key: string): Promise<void> {
    await (await this.send('DELETE', key, { mayBeMissing: true })).body?.cancel();
  }

  private async putParts(key: string, uploadId: string, path: string, signal: AbortSignal): Promise<string> {
    await using file = await open(path);
    const { size } = await file.stat();
    const buffer = new Uint8Array(Math.max(PART_BYTES, Math.ceil(size / MOST_PARTS)));
    const parts: string[] = [];
    for (;;) {
      const { bytesRead } = await file.read(buffer, 0, buffer.length);
      if (bytesRead === 0) return parts.join('');
      const partNumber = String(parts.length + 1);
      const body = buffer.subarray(0, bytesRead);
      const response = await this.send('PUT', key, { query: { partNumber, uploadId }, body, signal });
      await response.body?.cancel();
      const etag = response.headers.get('etag');
      if (!etag) throw storageFailed('S3 did not acknowledge a part of the upload.');
      parts.push(`<Part><PartNumber>${partNumber}</PartNumber><ETag>${etag}</ETag></Part>`);
    }
  }

  private async send(method: string, key: string, request: S3Request = {}): Promise<Response> {
    const { query, body, signal, mayBeMissing } = request;
    const url = new URL(`${this.url}/${key}`);
    url.search = new URLSearchParams(query).toString();
    // With the body's hash under the signature, the service refuses a part that was damaged on the way.
    const hash = createHash('sha256').update(body ?? '');
    const headers = { 'x-amz-content-sha256': hash.digest('hex') };
    const response = await this.client
      .fetch(url.href, { method, headers, body, signal, redirect: 'manual' })
      .catch((error: Error) => {
        throw storageFailed(`S3 at ${url.origin} cannot be reached (${codeOf(error.cause) ?? error.name}).`);
      });
    if (response.ok || (mayBeMissing && response.status === 404)) return response;
    const code = errorCodeIn(await response.text());
    throw storageFailed(`S3 refused a ${method} with status ${response.status}${code ? ` (${code})` : ''}.`);
  }
}
