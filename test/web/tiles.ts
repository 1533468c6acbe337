import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { GeoJSONVT } from '@maplibre/geojson-vt';
import { fromGeojsonVt } from '@maplibre/vt-pbf';
import { zxyToTileId } from 'pmtiles';

/** The made-up town: a grid of streets, with a lake and a name. */
export const TOWN = { latitude: 48.1, longitude: 11.5 };
const MAX_ZOOM = 12;

const at = (east: number, north: number) => [TOWN.longitude + east, TOWN.latitude + north];
const box = (west: number, south: number, size: number) => ({
  type: 'Polygon',
  coordinates: [
    [
      [0, 0],
      [1, 0],
      [1, 1],
      [0, 1],
      [0, 0],
    ].map(([x, y]) => at(west + x * size, south + y * size)),
  ],
});
const offsets = Array.from({ length: 41 }, (_, step) => (step - 20) * 0.005);
const GRID = {
  type: 'MultiLineString',
  coordinates: offsets.flatMap((offset) => [
    [at(offset, -0.1), at(offset, 0.1)],
    [at(-0.1, offset), at(0.1, offset)],
  ]),
};
const LAKE = box(0.011, 0.002, 0.007);
const CENTRE = { type: 'Point', coordinates: at(0.005, 0.016) };

function tilesOf(layers: Record<string, [geometry: object, properties: object]>) {
  const indexes = Object.entries(layers).map(
    ([name, [geometry, properties]]) =>
      [
        name,
        new GeoJSONVT({ type: 'Feature', geometry, properties } as never, { maxZoom: MAX_ZOOM }),
      ] as const,
  );
  return (z: number, x: number, y: number) => {
    const found = indexes.map(([name, index]) => [name, index.getTile(z, x, y)]).filter(([, tile]) => tile);
    return Buffer.from(fromGeojsonVt(Object.fromEntries(found), { version: 2, extent: 4096 }));
  };
}

/** Stands in for OpenFreeMap: its TileJSON at `/planet`, and tiles of the OpenMapTiles schema. */
export async function startTileHost() {
  const tile = tilesOf({
    transportation: [GRID, { class: 'motorway' }],
    water: [LAKE, { class: 'lake' }],
    place: [CENTRE, { class: 'town', name: 'Gridley' }],
  });
  const host = {
    url: '',
    requests: [] as string[],
    down: false,
    stop: () => void server.close().closeAllConnections(),
  };
  const server = createServer(({ url = '', method }, response) => {
    host.requests.push(url);
    response.setHeader('access-control-allow-origin', '*');
    // The tests' browser sends the login proxy's header to every host, so it asks first.
    if (method === 'OPTIONS') return void response.setHeader('access-control-allow-headers', '*').end();
    const [z, x, y] =
      url
        .match(/^\/planet\/build\/(\d+)\/(\d+)\/(\d+)\.pbf$/)
        ?.slice(1)
        .map(Number) ?? [];
    const tileJson = {
      tilejson: '3.0.0',
      tiles: [`${host.url}/planet/build/{z}/{x}/{y}.pbf`],
      maxzoom: MAX_ZOOM,
    };
    if (url === '/planet') response.end(JSON.stringify(tileJson));
    else if (host.down || z === undefined) response.writeHead(host.down ? 503 : 404).end();
    else response.end(tile(z, x, y));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  host.url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return host;
}

const varint = (n: number): number[] => (n < 128 ? [n] : [(n % 128) + 128, ...varint(Math.floor(n / 128))]);

/** The town in Protomaps' schema, as an uncompressed PMTiles 3 archive. */
export function townArchive(): Buffer {
  const tile = tilesOf({
    earth: [box(-0.2, -0.2, 0.4), { kind: 'earth' }],
    roads: [GRID, { kind: 'highway', kind_detail: 'motorway' }],
    water: [LAKE, { kind: 'lake' }],
    places: [CENTRE, { kind: 'locality', name: 'Gridley', min_zoom: 8, population_rank: 9 }],
  });
  const mercator = Math.asinh(Math.tan((TOWN.latitude * Math.PI) / 180)) / Math.PI;
  const tiles = [10, 11, 12]
    .flatMap((z) => {
      const [x, y] = [(TOWN.longitude + 180) / 360, (1 - mercator) / 2].map((n) => Math.floor(n * 2 ** z));
      return [-1, 0, 1].flatMap((right) => [-1, 0, 1].map((down) => [z, x + right, y + down] as const));
    })
    .map((zxy) => ({ id: zxyToTileId(...zxy), data: tile(...zxy) }))
    .filter(({ data }) => data.length > 0)
    .sort((a, b) => a.id - b.id);
  const directory = Buffer.from(
    [
      tiles.length,
      ...tiles.map(({ id }, index) => id - (tiles[index - 1]?.id ?? 0)),
      ...tiles.map(() => 1),
      ...tiles.map(({ data }) => data.length),
      // The first offset plus one. Zero means "right after the last tile".
      ...tiles.map((_, index) => (index === 0 ? 1 : 0)),
    ].flatMap(varint),
  );
  const header = Buffer.alloc(127);
  const sections = [
    directory,
    Buffer.from('{}'),
    Buffer.alloc(0),
    Buffer.concat(tiles.map(({ data }) => data)),
  ];
  header.write('PMTiles\x03');
  let offset = header.length;
  for (const [index, { length }] of sections.entries()) {
    header.writeBigUInt64LE(BigInt(offset), 8 + index * 16);
    header.writeBigUInt64LE(BigInt(length), 16 + index * 16);
    offset += length;
  }
  // Clustered, neither part compressed, vector tiles, and the zooms.
  header.set([1, 1, 1, 1, 10, MAX_ZOOM], 96);
  for (const [index, degrees] of [...at(-0.2, -0.2), ...at(0.2, 0.2)].entries())
    header.writeInt32LE(Math.round(degrees * 1e7), 102 + index * 4);
  return Buffer.concat([header, ...sections]);
}
