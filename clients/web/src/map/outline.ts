import type { FeatureCollection } from 'geojson';
import { feature } from 'topojson-client';
import atlasUrl from 'world-atlas/countries-50m.json?url';
import { collection, shape, unwrap } from './geometry';

type Countries = Extract<Parameters<typeof feature>[1], { type: 'GeometryCollection' }>;
type Atlas = Parameters<typeof feature>[0] & { objects: { countries: Countries } };

async function fetchOutline(): Promise<FeatureCollection> {
  const atlas: Atlas = await (await fetch(atlasUrl)).json();
  const countries = feature(atlas, atlas.objects.countries);
  return collection(
    countries.features
      .flatMap(({ geometry }) => {
        if (geometry.type === 'Polygon') return [geometry.coordinates];
        return geometry.type === 'MultiPolygon' ? geometry.coordinates : [];
      })
      .map((rings) => shape({ type: 'Polygon', coordinates: rings.map(unwrap) })),
  );
}

let outline: Promise<FeatureCollection> | undefined;

/** The countries of the world, from Natural Earth. After a failure, the next map asks again. */
export function worldOutline(): Promise<FeatureCollection> {
  outline ??= fetchOutline().catch(() => {
    outline = undefined;
    return collection([]);
  });
  return outline;
}
