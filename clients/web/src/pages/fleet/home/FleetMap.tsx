import type { VehicleCluster } from '@voltrail/client';
import { type ReactNode, useState } from 'react';
import { useApi, useFormat } from '../../../kit';
import { type MapArea, type MapMarker, MapView, type Position } from '../../../map';
import type { Filter } from './view';

/** About 100 m: cars in one yard, which no zoom sets apart. */
const YARD_DEGREES = 0.001;

const cornersOf = ({ south, west, north, east }: MapArea): Position[] => [
  { latitude: south, longitude: west },
  { latitude: north, longitude: east },
];

/** The server gathers the cars in view, so the map holds few markers however large the fleet. */
export function FleetMap({ filter, onYard }: { filter: Filter; onYard: (area: MapArea) => void }): ReactNode {
  const format = useFormat();
  const [view, setView] = useState<MapArea>();
  const [frame, setFrame] = useState<{ of: string; fit: Position[] }>();
  const all = useApi('vehicles.clusters', filter, { keepPrevious: true });
  const isYard = filter.south !== undefined;
  const inView = useApi(
    'vehicles.clusters',
    { ...filter, ...view },
    { enabled: view !== undefined && !isYard, keepPrevious: true },
  );
  // Framed once for each filter, and not whenever a car moves.
  const of = JSON.stringify(filter);
  if (all.data && !all.isPlaceholderData && frame?.of !== of)
    setFrame({ of, fit: all.data.flatMap(cornersOf) });

  function markerOf(cluster: VehicleCluster): MapMarker {
    const { latitude, longitude, count, vehicle_id: id, name, south, west, north, east } = cluster;
    if (id !== null)
      return { id, latitude, longitude, kind: 'car', label: name ?? '', href: `/vehicles/${id}` };
    const isTight = Math.max(north - south, east - west) < YARD_DEGREES;
    const onClick = isTight ? () => onYard({ south, west, north, east }) : undefined;
    return { id: `${south} ${west}`, latitude, longitude, count, label: format.count(count, 'car'), onClick };
  }

  if (!all.data?.length) return null;
  return (
    <MapView
      label="Where the cars are"
      height="min(420px, 85vw)"
      markers={((!isYard && inView.data) || all.data).map(markerOf)}
      fit={frame?.fit}
      onView={setView}
    />
  );
}
