import { type Map as LibreMap, Marker } from 'maplibre-gl';
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useState } from 'react';
import { createPortal } from 'react-dom';
import { positionOf } from './pointer';
import type { Position } from './types';

interface AnchorProps {
  map: LibreMap;
  at: Position;
  className?: string;
  /** With it, it can be dragged. */
  onDrag?: ((position: Position, dropped: boolean) => void) | undefined;
  children?: ReactNode;
}

/** Holds its children to a place on the map. */
export function Anchor({ map, at, className = 'map-anchor', onDrag, children }: AnchorProps): ReactNode {
  const [marker] = useState(() => new Marker({ element: document.createElement('div'), className }));
  const { longitude, latitude } = at;
  const draggable = Boolean(onDrag);
  const drag = useEffectEvent((dropped: boolean) => onDrag?.(positionOf(marker.getLngLat()), dropped));

  useLayoutEffect(() => void marker.setLngLat([longitude, latitude]), [marker, longitude, latitude]);
  useLayoutEffect(() => {
    marker.addTo(map);
    return () => void marker.remove();
  }, [marker, map]);
  useEffect(() => {
    if (!draggable) return;
    marker.setDraggable(true);
    const listeners = [marker.on('drag', () => drag(false)), marker.on('dragend', () => drag(true))];
    return () => {
      marker.setDraggable(false);
      for (const listener of listeners) listener.unsubscribe();
    };
  }, [marker, draggable]);

  return createPortal(children, marker.getElement());
}
