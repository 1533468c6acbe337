import type { Map as LibreMap, MapMouseEvent, LngLat as Place } from 'maplibre-gl';
import { useEffect, useEffectEvent } from 'react';
import { lngLat } from './geometry';
import type { MapProps, MapRoute, Position } from './types';

/** How far from a route a finger may land, in pixels. */
const REACH = 16;

export function positionOf(place: Place): Position {
  const { lat, lng } = place.wrap();
  return { latitude: Number(lat.toFixed(6)), longitude: Number(lng.toFixed(6)) };
}

function routeAt({ target, point: { x, y } }: MapMouseEvent, routes: MapRoute[]): MapRoute | undefined {
  const within = (reach: number): number | undefined =>
    target.queryRenderedFeatures(
      [
        [x - reach, y - reach],
        [x + reach, y + reach],
      ],
      { layers: ['routes'] },
    )[0]?.properties.index;
  return routes[within(1) ?? within(REACH) ?? -1];
}

function nearestIndex({ target, point }: MapMouseEvent, points: Position[]): number {
  const distances = points.map((position) => target.project(lngLat(position)).dist(point));
  return distances.indexOf(Math.min(...distances));
}

/** Clicks and hovering on the map itself. Markers take their own. */
export function usePointer(map: LibreMap, routes: MapRoute[], { onPick, onCursor }: MapProps): void {
  const point = useEffectEvent((event: MapMouseEvent) => {
    const route = onCursor || routes.some(({ onClick }) => onClick) ? routeAt(event, routes) : undefined;
    onCursor?.(route && route === routes[0] ? nearestIndex(event, route.points) : null);
    map.getCanvas().style.cursor = route?.onClick ? 'pointer' : onPick ? 'crosshair' : '';
    if (event.type !== 'click' || event.originalEvent.target !== map.getCanvas()) return;
    if (route?.onClick) route.onClick();
    else onPick?.(positionOf(event.lngLat));
  });
  const leave = useEffectEvent(() => onCursor?.(null));
  useEffect(() => {
    const listeners = [
      map.on('click', (event) => point(event)),
      map.on('mousemove', (event) => point(event)),
      map.on('mouseout', () => leave()),
    ];
    return () => {
      for (const listener of listeners) listener.unsubscribe();
    };
  }, [map]);
}
