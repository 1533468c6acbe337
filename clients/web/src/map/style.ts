import { layers, namedFlavor } from '@protomaps/basemaps';
import type { ExpressionSpecification, LayerSpecification, SourceSpecification } from 'maplibre-gl';
import { openMapTilesLayers } from './openmaptiles';
import { paletteOf } from './palette';
import type { Streets } from './streets';

export const STREETS = 'streets';
/** The outline's coast is only good to a few kilometres: closer up, it would put seaside roads in the water. */
export const OUTLINE_MAX_ZOOM = 10;

export function streetSource({ kind, url }: Streets): SourceSpecification {
  if (kind === 'raster') return { type: 'raster', tiles: [url], tileSize: 256, maxzoom: 19 };
  return { type: 'vector', url: kind === 'pmtiles' ? `pmtiles://${url}` : `${url}/planet` };
}

/** Protomaps' own style, less its icons, which no package holds. */
function protomapsLayers(dark: boolean): LayerSpecification[] {
  const { sea, land } = paletteOf(dark);
  const flavor = { ...namedFlavor(dark ? 'dark' : 'light'), water: sea, earth: land, pois: undefined };
  const all: LayerSpecification[] = layers(STREETS, flavor, { lang: 'en' });
  return all.flatMap((layer): LayerSpecification[] => {
    if (layer.type !== 'symbol') return layer.type === 'background' ? [] : [layer];
    const { 'icon-image': _icon, ...layout } = layer.layout ?? {};
    return layout['text-field'] ? [{ ...layer, layout: { ...layout, 'text-font': ['sans-serif'] } }] : [];
  });
}

function streetLayers({ kind }: Streets, dark: boolean): LayerSpecification[] {
  if (kind === 'pmtiles') return protomapsLayers(dark);
  if (kind === 'openfreemap') return openMapTilesLayers(STREETS, paletteOf(dark));
  const paint = { 'raster-brightness-max': dark ? 0.55 : 1 };
  return [{ id: STREETS, type: 'raster', source: STREETS, paint }];
}

export const OUTLINE_LAYERS = ['outline-sea', 'outline-land', 'outline-borders'] as const;

/** Every layer, from the bottom up. */
export function mapLayers(dark: boolean, streets: Streets | null): LayerSpecification[] {
  const { sea, land, border, accent, area, rim } = paletteOf(dark);
  const [seaId, landId, bordersId] = OUTLINE_LAYERS;
  const maxzoom = OUTLINE_MAX_ZOOM;
  const fading: ExpressionSpecification = ['interpolate', ['linear'], ['zoom'], maxzoom - 2, 1, maxzoom, 0];
  const line = {
    type: 'line',
    source: 'routes',
    layout: { 'line-cap': 'round', 'line-join': 'round', 'line-sort-key': ['get', 'width'] },
  } satisfies Partial<LayerSpecification>;
  return [
    { id: 'ground', type: 'background', paint: { 'background-color': land } },
    { id: seaId, type: 'background', paint: { 'background-color': sea, 'background-opacity': fading } },
    { id: landId, type: 'fill', source: 'world', maxzoom, paint: { 'fill-color': land } },
    {
      id: bordersId,
      type: 'line',
      source: 'world',
      maxzoom,
      paint: { 'line-color': border, 'line-opacity': fading },
    },
    ...(streets ? streetLayers(streets, dark) : []),
    { id: 'areas', type: 'fill', source: 'circles', paint: { 'fill-color': area, 'fill-opacity': 0.2 } },
    { id: 'edges', type: 'line', source: 'circles', paint: { 'line-color': area, 'line-width': 2 } },
    {
      ...line,
      id: 'route-rims',
      filter: ['==', ['get', 'opacity'], 1],
      paint: { 'line-color': rim, 'line-width': ['+', ['get', 'width'], 3] },
    },
    {
      ...line,
      id: 'routes',
      paint: { 'line-color': accent, 'line-width': ['get', 'width'], 'line-opacity': ['get', 'opacity'] },
    },
    {
      ...line,
      id: 'shades',
      source: 'shades',
      paint: { 'line-color': ['get', 'color'], 'line-width': ['get', 'width'] },
    },
  ];
}
