import { type Map as LibreMap, Marker } from 'maplibre-gl';
import { api } from '../kit';
import { lngLat } from './geometry';
import { tileUrl } from './style';
import type { Position } from './types';

const MAX_LABELS = 80;
const MIN_TOWN_ZOOM = 5;
const CHARACTER_PX = 7;
const LINE_PX = 22;

export type Label = Position & { label: string; town?: boolean };

/** Labels are DOM text, which needs no font server. Earlier ones win an overlap. Returns their removal. */
export function showLabels(map: LibreMap, labels: Label[]): () => void {
  const { clientWidth, clientHeight } = map.getContainer();
  const shown: { x: number; y: number; half: number; marker: Marker }[] = [];
  for (const label of labels) {
    if (shown.length === MAX_LABELS) break;
    const { x, y } = map.project(lngLat(label));
    const half = (Math.min(label.label.length, 24) * CHARACTER_PX) / 2 + 6;
    if (x < 0 || y < 0 || x > clientWidth || y > clientHeight) continue;
    if (
      shown.some(
        (other) => Math.abs(other.x - x) < other.half + half && Math.abs(other.y - y) < LINE_PX * 1.5,
      )
    )
      continue;
    const element = document.createElement('span');
    element.className = label.town ? 'map-label map-town' : 'map-label';
    element.textContent = label.label;
    const marker = new Marker({ element, offset: [0, label.town ? 0 : LINE_PX - 2] });
    shown.push({ x, y, half, marker: marker.setLngLat(lngLat(label)).addTo(map) });
  }
  return () => {
    for (const { marker } of shown) marker.remove();
  };
}

export async function townLabels(map: LibreMap, signal: AbortSignal): Promise<Label[]> {
  if (tileUrl() || map.getZoom() < MIN_TOWN_ZOOM) return [];
  const { lat: south, lng: west } = map.getBounds().getSouthWest().wrap();
  const { lat: north, lng: east } = map.getBounds().getNorthEast().wrap();
  // A map without town names is still of use, as on a shared drive, where nobody is signed in.
  const towns = await api.locations.towns({ south, west, north, east }, { signal }).catch(() => []);
  return towns.map((town) => ({ ...town, label: town.name, town: true }));
}
