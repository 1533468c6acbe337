import type { FeatureCollection, MultiPolygon, Polygon } from 'geojson';
import { feature } from 'topojson-client';
import atlasUrl from 'world-atlas/countries-50m.json?url';
import { collection, shape, unwrap } from './geometry';

async function fetchOutline(): Promise<FeatureCollection> {
  const atlas = await (await fetch(atlasUrl)).json();
  const countries = feature(atlas, atlas.objects.countries) as unknown as FeatureCollection<
    Polygon | MultiPolygon
  >;
  return collection(
    countries.features
      .flatMap(({ geometry }) =>
        geometry.type === 'Polygon' ? [geometry.coordinates] : geometry.coordinates,
      )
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
