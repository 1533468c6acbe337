import { existsSync, readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { notFound } from '../domain/errors.js';
import type { Config } from '../platform/config/index.js';
import { packagePath } from '../platform/package.js';
import { DOCS_PATH } from '../platform/procedure/routes.js';

const FOLDER = packagePath('dist-web');

const TYPES: Record<string, string> = {
  '.js': 'text/javascript; charset=utf-8',
  '.mjs': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.json': 'application/json',
  '.png': 'image/png',
  '.webmanifest': 'application/manifest+json',
  '.svg': 'image/svg+xml',
};

/** Where the map's streets come from. The server's own file has no address, so no other host is admitted. */
function streetsOf(config: Config): { kind: 'pmtiles' | 'raster' | 'openfreemap'; url: string } {
  if (config.MAP_PMTILES_FILE) return { kind: 'pmtiles', url: '' };
  if (config.MAP_TILE_URL) return { kind: 'raster', url: config.MAP_TILE_URL };
  return { kind: 'openfreemap', url: config.MAP_OPENFREEMAP_URL };
}

/** Mantine and the map set styles from script, so those alone may be inline. */
function policyFor(config: Config): string {
  const { url } = streetsOf(config);
  const tiles = url && ` ${new URL(url).origin}`;
  return `default-src 'self'; base-uri 'none'; object-src 'none'; frame-ancestors 'none'; form-action 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:${tiles}; connect-src 'self'${tiles}`;
}

/** A browser's visit to one of the app's own pages, which the server has no route for. */
export function wantsPage({ method, url, headers }: FastifyRequest): boolean {
  return method === 'GET' && !url.startsWith('/api/') && (headers.accept ?? '').includes('text/html');
}

export async function sendPage(reply: FastifyReply, config: Config): Promise<FastifyReply> {
  const file = join(FOLDER, 'index.html');
  if (!existsSync(file)) return reply.redirect(DOCS_PATH);
  const { kind, url } = streetsOf(config);
  const tiles = url.replace(/["&<>]/g, (character) => `&#${character.charCodeAt(0)};`);
  const page = (await readFile(file, 'utf8')).replace(
    'name="voltrail-tiles" content=""',
    () => `name="voltrail-tiles" content="${tiles}" data-kind="${kind}"`,
  );
  return reply
    .headers({ 'content-security-policy': policyFor(config), 'cache-control': 'no-cache' })
    .type('text/html; charset=utf-8')
    .send(page);
}

/** Serves the built web app. An asset's name holds its hash, so browsers may keep it for good. */
export function mountWebApp(app: FastifyInstance, config: Config): void {
  const assets = join(FOLDER, 'assets');
  const compressed = new Map<string, Buffer>();
  app.get('/', (_request, reply) => sendPage(reply, config));
  app.get<{ Params: { name: string } }>('/assets/:name', async ({ params: { name }, headers }, reply) => {
    if (!compressed.has(name) && !(existsSync(assets) && readdirSync(assets).includes(name))) {
      throw notFound('There is no such file. Reload the page.');
    }
    reply
      .type(TYPES[extname(name)] ?? 'application/octet-stream')
      .headers({ 'cache-control': 'public, max-age=31536000, immutable', vary: 'accept-encoding' })
      .header('content-security-policy', policyFor(config));
    if (name.startsWith('service-worker-')) reply.header('service-worker-allowed', '/');
    if (!headers['accept-encoding']?.includes('gzip')) return readFile(join(assets, name));
    const body = compressed.get(name) ?? (await promisify(gzip)(await readFile(join(assets, name))));
    compressed.set(name, body);
    reply.header('content-encoding', 'gzip');
    return body;
  });
}
