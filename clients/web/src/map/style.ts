import type { ExpressionSpecification, LayerSpecification, StyleSpecification } from 'maplibre-gl';
import { collection } from './geometry';

const LIGHT = {
  sea: '#cfe3f2',
  land: '#f4f3ee',
  border: '#b5bcc4',
  accent: '#1971c2',
  area: '#099268',
  rim: '#ffffff',
};
const DARK = {
  sea: '#121b26',
  land: '#272b31',
  border: '#535a64',
  accent: '#4dabf7',
  area: '#38d9a9',
  rim: '#121b26',
};

export const tileUrl = (): string | undefined =>
  document.querySelector<HTMLMetaElement>('meta[name="voltrail-tiles"]')?.content || undefined;

const only = (type: string): ExpressionSpecification => ['==', ['geometry-type'], type];

export function mapStyle(dark: boolean): StyleSpecification {
  const { sea, land, border, accent, area, rim } = dark ? DARK : LIGHT;
  const tiles = tileUrl();
  const empty = { type: 'geojson', data: collection([]) } as const;
  const raster: LayerSpecification = {
    id: 'tiles',
    type: 'raster',
    source: 'tiles',
    paint: { 'raster-brightness-max': dark ? 0.55 : 1 },
  };
  const dot = { 'circle-radius': 7, 'circle-stroke-width': 2, 'circle-stroke-color': rim };
  return {
    version: 8,
    sources: {
      world: empty,
      content: empty,
      cursor: empty,
      ...(tiles && { tiles: { type: 'raster', tiles: [tiles], tileSize: 256, maxzoom: 19 } }),
    },
    layers: [
      { id: 'sea', type: 'background', paint: { 'background-color': sea } },
      { id: 'land', type: 'fill', source: 'world', paint: { 'fill-color': land } },
      { id: 'borders', type: 'line', source: 'world', paint: { 'line-color': border } },
      // The coast is only good to a few kilometres: close up, it would put seaside roads in the water.
      {
        id: 'ground',
        type: 'background',
        paint: {
          'background-color': land,
          'background-opacity': ['interpolate', ['linear'], ['zoom'], 8, 0, 10, 1],
        },
      },
      ...(tiles ? [raster] : []),
      {
        id: 'areas',
        type: 'fill',
        source: 'content',
        filter: only('Polygon'),
        paint: { 'fill-color': area, 'fill-opacity': 0.2 },
      },
      {
        id: 'edges',
        type: 'line',
        source: 'content',
        filter: only('Polygon'),
        paint: { 'line-color': area, 'line-width': 2 },
      },
      {
        id: 'routes',
        type: 'line',
        source: 'content',
        filter: only('LineString'),
        layout: { 'line-cap': 'round', 'line-join': 'round' },
        paint: { 'line-color': accent, 'line-width': 4 },
      },
      {
        id: 'markers',
        type: 'circle',
        source: 'content',
        filter: only('Point'),
        paint: { ...dot, 'circle-color': ['case', ['get', 'area'], area, accent] },
      },
      { id: 'cursor', type: 'circle', source: 'cursor', paint: { ...dot, 'circle-color': '#f76707' } },
    ],
  };
}
