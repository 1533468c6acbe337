import type { ExpressionSpecification, LayerSpecification } from 'maplibre-gl';
import type { Palette } from './palette';

const ROADS = [
  { classes: ['service', 'track'], minzoom: 14, width: 6 },
  { classes: ['minor'], minzoom: 12, width: 12 },
  { classes: ['secondary', 'tertiary'], minzoom: 9, width: 16 },
  { classes: ['primary'], minzoom: 7, width: 20 },
  { classes: ['motorway', 'trunk'], minzoom: 4, width: 24, highway: true },
];

const PLACES = [
  { classes: ['suburb', 'quarter', 'neighbourhood', 'hamlet'], minzoom: 12, maxzoom: 17, size: 11 },
  { classes: ['village'], minzoom: 10, maxzoom: 16, size: 12 },
  { classes: ['town'], minzoom: 7, maxzoom: 15, size: 13 },
  { classes: ['city'], minzoom: 4, maxzoom: 14, size: 14 },
  { classes: ['country'], minzoom: 1, maxzoom: 6, size: 13 },
];

const among = (classes: string[]): ExpressionSpecification => ['in', ['get', 'class'], ['literal', classes]];

/** `width` is in pixels at the closest zoom. */
const widening = (width: number, kerb = 0): ExpressionSpecification => [
  'interpolate',
  ['exponential', 1.5],
  ['zoom'],
  ...[6, width / 30 + kerb / 2],
  ...[18, width + kerb],
];

/** A quiet style for the OpenMapTiles schema, which OpenFreeMap serves. It needs no fonts or icons. */
export function openMapTilesLayers(source: string, colors: Palette): LayerSpecification[] {
  const from = (layer: string, id = layer) => ({ id: `${source}-${id}`, source, 'source-layer': layer });
  const fill = (layer: string, color: string) =>
    ({ ...from(layer), type: 'fill', paint: { 'fill-color': color } }) as const;
  const roads = (kerb: boolean) =>
    ROADS.map(
      ({ classes, minzoom, width, highway }): LayerSpecification => ({
        ...from('transportation', `${classes[0]}${kerb ? '-kerb' : ''}`),
        type: 'line',
        minzoom,
        filter: among(classes),
        layout: { 'line-cap': 'round', 'line-join': 'round' },
        paint: {
          'line-color': kerb ? colors.kerb : highway ? colors.highway : colors.street,
          'line-width': widening(width, kerb ? 2 : 0),
        },
      }),
    );
  const name = {
    'text-field': ['coalesce', ['get', `name:${navigator.language.split('-')[0]}`], ['get', 'name']],
    'text-font': ['sans-serif'],
  } satisfies Extract<LayerSpecification, { type: 'symbol' }>['layout'];
  const lettering = { 'text-color': colors.text, 'text-halo-color': colors.land, 'text-halo-width': 1.5 };
  return [
    { ...fill('landcover', colors.green), filter: among(['wood', 'grass']) },
    fill('water', colors.sea),
    { ...from('waterway'), type: 'line', paint: { 'line-color': colors.sea, 'line-width': widening(8) } },
    { ...fill('building', colors.building), minzoom: 14 },
    {
      ...from('boundary'),
      type: 'line',
      filter: ['all', ['in', ['get', 'admin_level'], ['literal', [2, 4]]], ['!=', ['get', 'maritime'], 1]],
      paint: { 'line-color': colors.border, 'line-dasharray': [3, 2] },
    },
    ...roads(true),
    ...roads(false),
    {
      ...from('transportation_name'),
      type: 'symbol',
      minzoom: 13,
      layout: { ...name, 'symbol-placement': 'line', 'text-size': 11 },
      paint: lettering,
    },
    ...PLACES.map(
      ({ classes, size, ...zooms }): LayerSpecification => ({
        ...from('place', classes[0]),
        ...zooms,
        type: 'symbol',
        filter: among(classes),
        layout: { ...name, 'text-size': size },
        paint: lettering,
      }),
    ),
  ];
}
