import type { Map as LibreMap } from 'maplibre-gl';
import { useEffect, useState } from 'react';
import { api } from '../kit';
import { areaInView, lngLat } from './geometry';
import type { Position } from './types';

const MAX_LABELS = 80;
const MIN_TOWN_ZOOM = 5;
const CHARACTER_PX = 7;
const LINE_PX = 33;

export type Label = Position & { label: string };

/** The labels in view that there is room for. Earlier ones win an overlap. */
export function fittingLabels(map: LibreMap, labels: Label[]): Set<Label> {
  const { clientWidth, clientHeight } = map.getContainer();
  const shown: { x: number; y: number; half: number; label: Label }[] = [];
  for (const label of labels) {
    if (shown.length === MAX_LABELS) break;
    const { x, y } = map.project(lngLat(label));
    const half = (Math.min(label.label.length, 24) * CHARACTER_PX) / 2 + 6;
    if (!label.label || x < 0 || y < 0 || x > clientWidth || y > clientHeight) continue;
    if (
      shown.every((other) => Math.abs(other.x - x) >= other.half + half || Math.abs(other.y - y) >= LINE_PX)
    )
      shown.push({ x, y, half, label });
  }
  return new Set(shown.map(({ label }) => label));
}

async function townsInView(map: LibreMap, signal: AbortSignal): Promise<Label[]> {
  if (map.getZoom() < MIN_TOWN_ZOOM) return [];
  // A map without town names is still of use.
  const towns = await api.locations.towns(areaInView(map), { signal }).catch(() => []);
  return towns.map((town) => ({ ...town, label: town.name }));
}

/** Names for the outline, which has none of its own. */
export function useTowns(map: LibreMap, wanted: boolean): Label[] {
  const [towns, setTowns] = useState<Label[]>([]);
  useEffect(() => {
    if (!wanted) return;
    let request = new AbortController();
    async function find(): Promise<void> {
      request.abort();
      request = new AbortController();
      const { signal } = request;
      const found = await townsInView(map, signal);
      if (!signal.aborted) setTowns(found);
    }
    const moves = map.on('moveend', find);
    void find();
    return () => {
      moves.unsubscribe();
      request.abort();
    };
  }, [map, wanted]);
  return wanted ? towns : [];
}
