import 'maplibre-gl/dist/maplibre-gl.css';
import './map.css';
import { Text, useComputedColorScheme } from '@mantine/core';
import {
  type GeoJSONSource,
  Map as LibreMap,
  LngLatBounds,
  type MapMouseEvent,
  NavigationControl,
  setWorkerUrl,
} from 'maplibre-gl';
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url';
import { type ReactNode, useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { collection, drawing, lngLat, shape } from './geometry';
import { type Label, showLabels, townLabels } from './labels';
import { worldOutline } from './outline';
import { mapStyle, tileUrl } from './style';
import type { MapContent, MapProps } from './types';

setWorkerUrl(workerUrl);

const CREDITS = '<a href="https://www.geonames.org/">GeoNames</a>, Natural Earth';
const TILE_CREDITS = '© <a href="https://www.openstreetmap.org/copyright">OpenStreetMap</a> contributors';

const source = (map: LibreMap | undefined, id: string): GeoJSONSource | undefined =>
  map?.getSource<GeoJSONSource>(id);
const markerAt = ({ target, point }: MapMouseEvent): { label?: string; href?: string } =>
  target.queryRenderedFeatures(point, { layers: ['markers'] })[0]?.properties ?? {};

export default function MapCanvas({
  label,
  height,
  markers,
  routes,
  circles,
  cursor,
  onPick,
}: MapProps): ReactNode {
  const dark = useComputedColorScheme(undefined, { getInitialValueInEffect: false }) === 'dark';
  const [, navigate] = useLocation();
  const host = useRef<HTMLDivElement>(null);
  const fitted = useRef(false);
  const camera = useRef({ center: { lng: 0, lat: 30 }, zoom: 0.5 });
  const [map, setMap] = useState<LibreMap>();
  const [unsupported, setUnsupported] = useState(false);
  const [towns, setTowns] = useState<Label[]>([]);
  // Compared as text, because callers pass fresh arrays on each render.
  const text = JSON.stringify({ markers, routes, circles });
  const content = useMemo((): MapContent => JSON.parse(text), [text]);

  const click = useEffectEvent((event: MapMouseEvent) => {
    const { href } = markerAt(event);
    const { lat, lng } = event.lngLat.wrap();
    if (href) navigate(href);
    else onPick?.({ latitude: Number(lat.toFixed(6)), longitude: Number(lng.toFixed(6)) });
  });
  const hover = useEffectEvent((event: MapMouseEvent) => {
    const marker = markerAt(event);
    const canvas = event.target.getCanvas();
    canvas.title = marker.label ?? '';
    canvas.style.cursor = marker.href ? 'pointer' : onPick ? 'crosshair' : '';
  });

  useEffect(() => {
    if (!host.current) return;
    let created: LibreMap;
    try {
      created = new LibreMap({
        ...camera.current,
        container: host.current,
        style: mapStyle(dark),
        maxZoom: 18,
        dragRotate: false,
        cooperativeGestures: true,
        locale: { 'Map.Title': label },
        attributionControl: { compact: false, customAttribution: tileUrl() ? TILE_CREDITS : CREDITS },
      });
      created.addControl(new NavigationControl({ showCompass: false }));
    } catch {
      setUnsupported(true);
      return;
    }
    let request = new AbortController();
    const findTowns = async (): Promise<void> => {
      request.abort();
      request = new AbortController();
      const { signal } = request;
      const found = await townLabels(created, signal);
      if (!signal.aborted) setTowns(found);
    };
    let removed = false;
    created.once('style.load', async () => {
      created.on('click', (event) => click(event));
      created.on('mousemove', (event) => hover(event));
      created.on('moveend', findTowns);
      setMap(created);
      const outline = await worldOutline();
      if (!removed) source(created, 'world')?.setData(outline);
    });
    return () => {
      removed = true;
      camera.current = { center: created.getCenter(), zoom: created.getZoom() };
      setMap(undefined);
      created.remove();
      request.abort();
    };
  }, [dark, label]);

  useEffect(() => {
    const { data, extent } = drawing(content);
    source(map, 'content')?.setData(data);
    if (!map || fitted.current || extent.length === 0) return;
    fitted.current = true;
    const bounds = extent.reduce((all, point) => all.extend(point), new LngLatBounds());
    // Without tiles, a close view of one marker would be blank: stay far enough out to see towns.
    const maxZoom = tileUrl() || content.routes?.length ? 15 : 11;
    map.fitBounds(bounds, { padding: 48, maxZoom, animate: false });
  }, [map, content]);

  useEffect(
    () => map && showLabels(map, [...(content.circles ?? []), ...(content.markers ?? []), ...towns]),
    [map, content, towns],
  );

  useEffect(() => {
    source(map, 'cursor')?.setData(
      collection(cursor ? [shape({ type: 'Point', coordinates: lngLat(cursor) })] : []),
    );
  }, [map, cursor]);

  if (unsupported)
    return (
      <Text c="dimmed" ta="center" py="xl">
        The map needs WebGL, which this browser has not enabled.
      </Text>
    );
  return <div ref={host} className="map-frame" style={{ height }} />;
}
