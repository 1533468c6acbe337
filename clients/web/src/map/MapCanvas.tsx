import 'maplibre-gl/dist/maplibre-gl.css';
import './map.css';
import { Loader, Text, useComputedColorScheme } from '@mantine/core';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useStore } from '../kit/store';
import { Anchor } from './Anchor';
import { useCamera } from './camera';
import { ring, shape } from './geometry';
import { useTowns } from './labels';
import { Credits, Legend, Offer } from './notes';
import { Pins } from './Pins';
import { usePointer } from './pointer';
import { asRoute, routeFeatures, scaleOf } from './routes';
import { Scene } from './scene';
import { OFFERED, useConsent, useStreets } from './streets';
import type { MapCircle, MapProps, Position } from './types';

const NONE: never[] = [];

/** The frame has `data-drawn` while the picture is complete, beside the `data-streets` and `data-theme` that it shows. */
export default function MapCanvas(props: MapProps): ReactNode {
  const frame = useRef<HTMLDivElement>(null);
  const host = useRef<HTMLDivElement>(null);
  const [scene, setScene] = useState<Scene | 'unsupported'>();
  const create = useEffectEvent((container: HTMLElement) => new Scene(container, props.label));

  useEffect(() => {
    if (!host.current) return;
    try {
      const created = create(host.current);
      created.map.once('style.load', () => setScene(created));
      created.progress.subscribe(() => {
        const { drawn, streets, theme } = created.progress.get();
        frame.current?.toggleAttribute('data-drawn', drawn);
        Object.assign(frame.current?.dataset ?? {}, { streets, theme });
      });
      return () => {
        setScene(undefined);
        created.remove();
      };
    } catch {
      setScene('unsupported');
    }
  }, []);

  if (scene === 'unsupported')
    return (
      <Text c="dimmed" ta="center" py="xl">
        The map needs WebGL, which this browser has not enabled.
      </Text>
    );
  return (
    <div ref={frame} className="map-frame" style={{ height: props.height }}>
      <div ref={host} style={{ height: '100%' }} />
      {scene ? <Content {...props} scene={scene} /> : props.routes?.length ? <Drawing /> : null}
    </div>
  );
}

const Drawing = () => <Loader className="map-loader" size="sm" />;

function Content({ scene, ...props }: MapProps & { scene: Scene }): ReactNode {
  const { map } = scene;
  const { label, markers = NONE, cursor, legend, onMoveCircle } = props;
  const dark = useComputedColorScheme(undefined, { getInitialValueInEffect: false }) === 'dark';
  const progress = useStore(scene.progress);
  const consent = useConsent();
  const streets = useStreets(consent);
  const { kind, url } = streets ?? {};
  useEffect(() => scene.dress(dark, kind && url ? { kind, url } : null), [scene, dark, kind, url]);
  useEffect(() => map.getCanvas().setAttribute('aria-label', label), [map, label]);

  const routes = useMemo(() => (props.routes ?? NONE).map(asRoute), [props.routes]);
  const scale = useMemo(() => scaleOf(routes), [routes]);
  useEffect(() => {
    const features = routeFeatures(routes, scale);
    scene.show('routes', features.routes);
    scene.show('shades', features.shades);
  }, [scene, routes, scale]);

  const { circles, drag } = useDraggedCircles(props);
  useEffect(() => {
    const rings = circles.map((circle) => shape({ type: 'Polygon', coordinates: [ring(circle)] }));
    scene.show('circles', rings);
  }, [scene, circles]);

  const { resume } = useCamera(map, props, streets !== null);
  usePointer(map, routes, props);
  const bare = progress.streets === 'absent' || progress.streets === 'failed';
  // A visitor may not ask for towns.
  const towns = useTowns(map, bare && !consent.visitor);
  const asks = OFFERED.kind === 'openfreemap';

  return (
    <>
      <Pins
        map={map}
        markers={markers}
        circles={circles}
        towns={towns}
        cluster={props.cluster ?? false}
        onDrag={onMoveCircle && drag}
      />
      {cursor && <Anchor map={map} at={cursor} className="map-cursor" />}
      {routes.length > 0 && !progress.painted && <Drawing />}
      <div className="map-offers">
        {asks && consent.given === false && (
          <Offer hint="OpenFreeMap sees the areas you view" onClick={() => consent.set(true)}>
            Show streets
          </Offer>
        )}
        {asks && consent.given && consent.visitor && (
          <Offer onClick={() => consent.set(false)}>Hide streets</Offer>
        )}
        {progress.streets === 'failed' && (
          <Offer hint="The streets did not load" onClick={() => scene.dress(dark, streets)}>
            Try again
          </Offer>
        )}
        {resume && <Offer onClick={resume}>Follow</Offer>}
      </div>
      <div className="map-foot">
        {legend && scale && <Legend {...legend} {...scale} />}
        <Credits streets={streets} outline={bare} />
      </div>
    </>
  );
}

/** A dragged circle stays where the pointer left it, until its owner gives it another place. */
function useDraggedCircles({ circles = NONE, onMoveCircle }: MapProps) {
  const [moved, setMoved] = useState<{ from: string; to: Position }>();
  const placeOf = ({ id, latitude, longitude }: MapCircle): string => `${id} ${latitude} ${longitude}`;
  if (moved && !circles.some((circle) => placeOf(circle) === moved.from)) setMoved(undefined);
  return {
    circles: circles.map((circle) => (placeOf(circle) === moved?.from ? { ...circle, ...moved.to } : circle)),
    drag({ id }: MapCircle, to: Position, dropped: boolean): void {
      const given = circles.find((circle) => circle.id === id);
      if (given) setMoved({ from: placeOf(given), to });
      if (dropped) onMoveCircle?.(id, to);
    },
  };
}
