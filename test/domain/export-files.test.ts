import { json, text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { monthsBetween } from '../../src/domain/months.js';
import { geoJsonFile, gpxFile } from '../../src/domain/route-files.js';
import { formatTimestamp, toMicros } from '../../src/domain/time.js';

const point = { timestamp: '2026-01-01T00:00:00.000Z', latitude: 1e-7, longitude: 180, elevation_m: null };
const track = (points: number) => ({
  name: '<a> & \u0001',
  properties: {},
  points: Array(points).fill(point),
});

it('writes GPX with escaped names and plain decimals', async () => {
  const file = await text(gpxFile('Trip', [track(1)]));
  expect(file).toContain('<name>&#60;a&#62; &#38; \uFFFD</name>');
  expect(file).toContain('<trkpt lat="0.0000001" lon="-180.0000000"><time>');
});

it('makes a line only of two points or more', async () => {
  expect(await json(geoJsonFile('Trip', [0, 1, 2].map(track)))).toMatchObject({
    features: [null, { type: 'Point', coordinates: [180, 1e-7] }, { type: 'LineString' }].map((geometry) => ({
      geometry,
    })),
  });
});

it('cuts a range where local months begin', () => {
  const months = monthsBetween(
    toMicros('2026-02-28T23:30:00Z'),
    toMicros('2026-04-02T00:00:00Z'),
    'Europe/Oslo',
  );
  expect(months.map(({ month, from, to }) => [month, formatTimestamp(from), formatTimestamp(to)])).toEqual([
    ['2026-03', '2026-02-28T23:30:00.000Z', '2026-03-31T22:00:00.000Z'],
    ['2026-04', '2026-03-31T22:00:00.000Z', '2026-04-02T00:00:00.000Z'],
  ]);
});
