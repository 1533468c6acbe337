import type { Map as LibreMap } from 'maplibre-gl';
import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { areaInView, boundsOf, lngLat, ring } from './geometry';
import { asRoute, lineOf } from './routes';
import type { MapProps } from './types';

/**
 * Frames the content and follows a marker. `resume` is there while the user has moved away from that marker.
 */
export function useCamera(
  map: LibreMap,
  { fit, follow, onView, markers = [], routes = [], circles = [] }: MapProps,
  hasStreets: boolean,
): { resume?: () => void } {
  const touched = useRef(false);
  const framed = useRef(false);
  const [strayed, setStrayed] = useState(false);

  const frame = useEffectEvent(() => {
    const bounds = boundsOf(
      fit?.length
        ? fit.map(lngLat)
        : [...routes.map(asRoute).flatMap(lineOf), ...circles.flatMap(ring), ...markers.map(lngLat)],
    );
    if (!bounds) return;
    framed.current = true;
    const { clientWidth, clientHeight } = map.getContainer();
    // Without streets, a close view of one marker would be blank: stay far enough out to see towns.
    const maxZoom = hasStreets || routes.length > 0 || circles.length > 0 ? 15 : 11;
    const side = Math.min(64, Math.min(clientWidth, clientHeight) / 5);
    // Without streets, the offer of them lies over the top edge.
    const top = hasStreets ? side : Math.max(side, Math.min(72, clientHeight * 0.4));
    const padding = { top, right: side, bottom: side, left: side };
    map.fitBounds(bounds, { padding, maxZoom, animate: false });
  });
  const reframe = useEffectEvent(() => touched.current || frame());

  const tellView = useEffectEvent(() => onView?.(areaInView(map)));
  useEffect(() => map.on('moveend', () => tellView()).unsubscribe, [map]);

  const wanted = useMemo(() => fit && String(boundsOf(fit.map(lngLat))), [fit]);
  useEffect(() => void (wanted && frame()), [wanted]);
  useEffect(() => void (framed.current || frame()));
  useEffect(() => void (hasStreets && reframe()), [hasStreets]);
  useEffect(() => {
    const listeners = [
      map.on('resize', () => reframe()),
      map.on('zoomstart', (event) => (touched.current ||= Boolean(event.originalEvent))),
      map.on('dragstart', () => {
        touched.current = true;
        setStrayed(true);
      }),
    ];
    return () => {
      for (const listener of listeners) listener.unsubscribe();
    };
  }, [map]);

  const { longitude, latitude } = markers.find(({ id }) => id === follow) ?? {};
  useEffect(() => {
    if (longitude !== undefined && latitude !== undefined && !strayed)
      map.easeTo({ center: [longitude, latitude] });
  }, [map, longitude, latitude, strayed]);

  return strayed && longitude !== undefined ? { resume: () => setStrayed(false) } : {};
}
