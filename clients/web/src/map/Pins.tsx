import { Supercluster } from '@maplibre/geojson-vt';
import { Car, Flag, type LucideIcon, MapPin, Move, Navigation2, SquareParking, Zap } from 'lucide-react';
import type { Map as LibreMap } from 'maplibre-gl';
import { type ReactNode, useEffect, useMemo, useReducer } from 'react';
import { useLocation } from 'wouter';
import { Anchor } from './Anchor';
import { lngLat } from './geometry';
import { fittingLabels, type Label } from './labels';
import { MAX_ZOOM } from './scene';
import type { MapCircle, MapMarker, MarkerKind, Position } from './types';

/** More would slow the page, so they are clustered even unasked. */
const MOST_PINS = 300;

type PinKind = MarkerKind | 'circle' | 'handle';

const ICONS: Partial<Record<PinKind, LucideIcon>> = {
  car: Car,
  charge: Zap,
  stay: SquareParking,
  end: Flag,
  destination: MapPin,
  handle: Move,
};

interface PinsProps {
  map: LibreMap;
  markers: MapMarker[];
  circles: MapCircle[];
  towns: Label[];
  cluster: boolean;
  onDrag?: ((circle: MapCircle, position: Position, dropped: boolean) => void) | undefined;
}

function indexOf(markers: MapMarker[]) {
  const index = new Supercluster({
    radius: 56,
    maxZoom: MAX_ZOOM - 2,
    extent: 512,
    reduce: (all, one) => {
      all.count = Number(all.count) + Number(one.count);
    },
  });
  index.load(
    markers.map((marker, at) => ({
      type: 'Feature',
      geometry: { type: 'Point', coordinates: lngLat(marker) },
      properties: { at, count: marker.count ?? 1 },
    })),
  );
  return index;
}

/** What is in view: the markers that stand alone, and the clusters. */
function gather(map: LibreMap, index: ReturnType<typeof indexOf>, markers: MapMarker[]) {
  const view = map.getBounds();
  const found = index.getClusters(
    [view.getWest(), view.getSouth(), view.getEast(), view.getNorth()],
    Math.floor(map.getZoom()),
  );
  return {
    alone: found
      .flatMap(({ properties }) => (properties?.cluster ? [] : (markers[properties?.at] ?? [])))
      .slice(0, MOST_PINS),
    clusters: found.flatMap(({ properties, geometry: { coordinates } }) => {
      const [longitude = 0, latitude = 0] = coordinates;
      if (!properties?.cluster) return [];
      return { id: Number(properties.cluster_id), count: Number(properties.count), longitude, latitude };
    }),
  };
}

/** Markers are part of the page and not of the canvas, so that a keyboard and a screen reader reach them. */
export function Pins({ map, markers, circles, towns, cluster, onDrag }: PinsProps): ReactNode {
  const [, refresh] = useReducer((moves: number) => moves + 1, 0);
  useEffect(() => {
    // The camera may have moved since this was rendered.
    refresh();
    return map.on('moveend', refresh).unsubscribe;
  }, [map]);
  const index = useMemo(
    () => (cluster || markers.length > MOST_PINS ? indexOf(markers) : null),
    [cluster, markers],
  );
  const { alone, clusters } = index ? gather(map, index, markers) : { alone: markers, clusters: [] };
  const named = fittingLabels(map, [...circles, ...alone.filter((marker) => !isMany(marker)), ...towns]);
  return (
    <>
      {towns
        .filter((town) => named.has(town))
        .map((town) => (
          <Anchor key={String(lngLat(town))} map={map} at={town} className="map-town">
            {town.label}
          </Anchor>
        ))}
      {alone.map((marker) => (
        <Anchor key={`${marker.kind} ${marker.id}`} map={map} at={marker}>
          {isMany(marker) ? (
            <Cluster
              map={map}
              at={marker}
              count={marker.count ?? 0}
              zoom={() => map.getZoom() + 2}
              onClick={marker.onClick}
            />
          ) : (
            <Pin marker={marker} kind={marker.kind} named={named.has(marker)} />
          )}
        </Anchor>
      ))}
      {circles.map((circle) => (
        <Anchor
          key={circle.id}
          map={map}
          at={circle}
          className="map-centre"
          onDrag={onDrag && ((position, dropped) => onDrag(circle, position, dropped))}
        >
          <Pin marker={circle} kind={onDrag ? 'handle' : 'circle'} named={named.has(circle)} />
        </Anchor>
      ))}
      {clusters.map(({ id, count, ...at }) => (
        <Anchor key={id} map={map} at={at}>
          <Cluster
            map={map}
            at={at}
            count={count}
            zoom={() => index?.getClusterExpansionZoom(id) ?? MAX_ZOOM}
          />
        </Anchor>
      ))}
    </>
  );
}

const isMany = ({ count = 1 }: MapMarker): boolean => count > 1;

interface ClusterProps {
  map: LibreMap;
  at: Position;
  count: number;
  /** The zoom at which it falls apart. */
  zoom(): number;
  onClick?: (() => void) | undefined;
}

function Cluster({ map, at, count, zoom, onClick }: ClusterProps) {
  return (
    <button
      type="button"
      className="map-cluster"
      aria-label={`${count.toLocaleString()} here. Zoom in`}
      onClick={({ nativeEvent: originalEvent }) =>
        onClick ? onClick() : map.easeTo({ center: lngLat(at), zoom: zoom() }, { originalEvent })
      }
    >
      {count.toLocaleString()}
    </button>
  );
}

function Pin({ marker, kind, named }: { marker: MapMarker; kind: PinKind | undefined; named: boolean }) {
  const [, navigate] = useLocation();
  const { label, href, heading, onClick = href ? () => navigate(href) : undefined } = marker;
  const Icon = heading == null ? kind && ICONS[kind] : Navigation2;
  const shared = { className: 'map-pin', 'data-kind': kind, title: label };
  const face = <span>{Icon && <Icon size={15} aria-hidden style={{ rotate: `${heading ?? 0}deg` }} />}</span>;
  return (
    <>
      {onClick ? (
        <button {...shared} type="button" onClick={onClick}>
          {face}
        </button>
      ) : (
        <span {...shared} role="img">
          {face}
        </span>
      )}
      {named && (
        <span className="map-label" aria-hidden>
          {label}
        </span>
      )}
    </>
  );
}
