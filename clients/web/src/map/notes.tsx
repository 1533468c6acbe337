import type { ReactNode } from 'react';
import { SHADES } from './palette';
import type { Scale } from './routes';
import type { Streets } from './streets';
import type { MapLegend } from './types';

const OSM = ['© OpenStreetMap', 'https://www.openstreetmap.org/copyright'];
const STREET_CREDITS: Record<Streets['kind'], string[][]> = {
  openfreemap: [
    ['OpenFreeMap', 'https://openfreemap.org/'],
    ['© OpenMapTiles', 'https://www.openmaptiles.org/'],
    OSM,
  ],
  pmtiles: [['Protomaps', 'https://protomaps.com/'], OSM],
  raster: [OSM],
};
const OUTLINE_CREDITS = [
  ['GeoNames', 'https://www.geonames.org/'],
  ['Natural Earth', 'https://www.naturalearthdata.com/'],
];

export function Credits({ streets, outline }: { streets: Streets | null; outline: boolean }): ReactNode {
  const credits = [...(streets ? STREET_CREDITS[streets.kind] : []), ...(outline ? OUTLINE_CREDITS : [])];
  return (
    <div className="map-credits">
      {credits.map(([name, url]) => (
        <a key={url} href={url} target="_blank" rel="noreferrer">
          {name}
        </a>
      ))}
    </div>
  );
}

export function Legend({ label, format, low, high }: MapLegend & Scale): ReactNode {
  const shades = high > low ? SHADES : [SHADES[0], SHADES[0]];
  return (
    <figure className="map-legend" aria-label={`Colours of the route: ${label}`}>
      <span>{format(low)}</span>
      <span style={{ background: `linear-gradient(to right, ${shades.join()})` }} />
      <span>{format(high)}</span>
    </figure>
  );
}

export function Offer({ hint, onClick, children }: { hint?: string; onClick(): void; children: string }) {
  return (
    <button type="button" className="map-offer" onClick={onClick}>
      <b>{children}</b> {hint && <small>{hint}</small>}
    </button>
  );
}
