import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { defineError } from '../domain/errors.js';
import { can, type ProcedureMeta } from '../platform/procedure/index.js';
import type { ProcedureInfo } from '../platform/procedure/list.js';
import { API_ROOT } from '../platform/procedure/routes.js';
import { createContext } from './context.js';
import type { Guards } from './needs.js';

const noMapFile = defineError('map_file_not_found', 404, 'The server has no map file that it can read.');
const outsideFile = defineError('RANGE_NOT_SATISFIABLE', 416, 'The range lies outside the file.');

const READ: ProcedureMeta = {
  summary: 'Read the street map',
  tag: 'System',
  route: 'GET /map.pmtiles',
  access: can.read(),
};

/** Both ends are inclusive. Null for anything but one well-formed range, which HTTP lets a server ignore. */
function rangeIn(header: string | undefined, size: number): { start: number; end: number } | null {
  const [, first, last] = /^bytes=(\d*)-(\d*)$/.exec(header ?? '') ?? [];
  if (!first) return last ? { start: Math.max(0, size - Number(last)), end: size - 1 } : null;
  if (last && Number(last) < Number(first)) return null;
  return { start: Number(first), end: Math.min(last ? Number(last) : size, size - 1) };
}

async function sendPart(
  { config, log }: Guards,
  { headers, method }: FastifyRequest,
  reply: FastifyReply,
): Promise<FastifyReply> {
  const path = config.MAP_PMTILES_FILE;
  if (!path) throw noMapFile();
  const file = await stat(path).catch(() => null);
  if (!file?.isFile()) {
    log.warn({ path }, 'MAP_PMTILES_FILE names no file');
    throw noMapFile();
  }
  // By this a reader notices that the file was replaced.
  const etag = `"${file.size}-${file.mtimeMs}"`;
  const range = (headers['if-range'] ?? etag) === etag ? rangeIn(headers.range, file.size) : null;
  if (range && range.start > range.end) {
    reply.header('content-range', `bytes */${file.size}`);
    throw outsideFile();
  }
  if (range) reply.code(206).header('content-range', `bytes ${range.start}-${range.end}/${file.size}`);
  return reply
    .type('application/vnd.pmtiles')
    .headers({
      etag,
      'accept-ranges': 'bytes',
      'cache-control': 'private, max-age=3600',
      'content-length': range ? range.end - range.start + 1 : file.size,
    })
    .send(method === 'HEAD' ? undefined : createReadStream(path, range ?? {}));
}

/** Serves `MAP_PMTILES_FILE` to users, and to whoever holds a live link to a drive. */
export function mountMapFile(app: FastifyInstance, guards: Guards, procedures: ProcedureInfo[]): void {
  const openLink = procedures.find(({ path }) => path === 'driveLinks.open');
  const serve = (path: string, admit: (request: FastifyRequest) => Promise<unknown>): void =>
    void app.route({
      method: ['GET', 'HEAD'],
      url: API_ROOT + path,
      config: { admission: () => null },
      async handler(request, reply) {
        await admit(request);
        return sendPart(guards, request, reply);
      },
    });

  serve('/map.pmtiles', ({ raw }) => {
    const ctx = createContext(guards, raw, 'rest');
    return guards.gate.pass(
      { ctx, path: 'map', type: 'query', meta: READ, input: undefined },
      async () => {},
    );
  });
  if (openLink)
    serve('/share/:token/map.pmtiles', ({ raw, params }) =>
      openLink.call(createContext(guards, raw, 'rest'), params),
    );
}
