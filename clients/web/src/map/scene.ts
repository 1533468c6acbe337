import type { Feature } from 'geojson';
import {
  addProtocol,
  type GeoJSONSource,
  Map as LibreMap,
  NavigationControl,
  setWorkerUrl,
} from 'maplibre-gl';
import workerUrl from 'maplibre-gl/dist/maplibre-gl-worker.mjs?worker&url';
import { Protocol } from 'pmtiles';
import { createStore } from '../kit/store';
import { collection } from './geometry';
import { worldOutline } from './outline';
import { OFFERED, type Streets } from './streets';
import { mapLayers, OUTLINE_LAYERS, OUTLINE_MAX_ZOOM, STREETS, streetSource } from './style';

// A worker obeys the content policy that it was cached with, so each host of tiles needs a copy of its own.
setWorkerUrl(`${workerUrl}?${new URLSearchParams({ tiles: OFFERED.url })}`);

export const MAX_ZOOM = 18;
const CONTENT = ['routes', 'shades', 'circles'] as const;
/** A tile of either schema that holds anything has one of these. */
const TELLING_LAYERS = ['earth', 'water', 'place', 'transportation', 'roads', 'landcover'];

export interface Progress {
  /** The routes and circles have been painted, whatever is under them. */
  painted: boolean;
  /** All that was asked for is on the screen, or has failed. */
  drawn: boolean;
  theme?: 'light' | 'dark';
  /** `absent` also where the tiles hold nothing, as beyond the edge of an extract. */
  streets: 'loading' | 'shown' | 'absent' | 'failed';
}

/** One MapLibre map for as long as it is on the page. A change of theme or streets keeps what is drawn on it. */
export class Scene {
  readonly map: LibreMap;
  readonly progress = createStore<Progress>({ painted: false, drawn: false, streets: 'loading' });
  private streets: Streets | null = null;
  private outline: 'unasked' | 'loading' | 'loaded' = 'unasked';
  private readonly shown = new Map<string, string>();
  private removed = false;

  /** Throws without WebGL. */
  constructor(container: HTMLElement, label: string) {
    const empty = { type: 'geojson', data: collection([]) } as const;
    // Simplifying would drop the shortest stretches of colour.
    const sources = { world: empty, routes: empty, circles: empty, shades: { ...empty, tolerance: 0 } };
    this.map = new LibreMap({
      container,
      style: { version: 8, sources, layers: [], transition: { duration: 0 } },
      center: [0, 30],
      zoom: 0.5,
      maxZoom: MAX_ZOOM,
      fadeDuration: 0,
      dragRotate: false,
      touchPitch: false,
      cooperativeGestures: true,
      attributionControl: false,
      locale: { 'Map.Title': label },
    });
    const { map } = this;
    map.touchZoomRotate.disableRotation();
    map.keyboard.disableRotation();
    map.addControl(new NavigationControl({ showCompass: false }));
    map.on('movestart', () => this.report({ drawn: false }));
    map.on('render', () => this.afterFrame());
    map.on('idle', () => this.settle());
    map.on('error', (event) => {
      if (!('sourceId' in event) || event.sourceId !== STREETS) return console.error(event.error);
      this.report({ streets: 'failed' });
      map.triggerRepaint();
    });
  }

  /** Asks for the streets anew if they have changed or failed. */
  dress(dark: boolean, streets: Streets | null): void {
    const { map } = this;
    for (const id of map.getLayersOrder()) map.removeLayer(id);
    if (streets?.url !== this.streets?.url || this.progress.get().streets === 'failed') {
      if (map.getSource(STREETS)) map.removeSource(STREETS);
      // A new reader, because one remembers its failures.
      if (streets?.kind === 'pmtiles') addProtocol('pmtiles', new Protocol().tile);
      if (streets) map.addSource(STREETS, streetSource(streets));
      this.report({ streets: 'loading' });
    }
    this.streets = streets;
    for (const layer of mapLayers(dark, streets)) map.addLayer(layer);
    this.report({ drawn: false, theme: dark ? 'dark' : 'light', ...(!streets && { streets: 'absent' }) });
  }

  show(source: (typeof CONTENT)[number], features: Feature[]): void {
    // Compared as text, because callers pass fresh arrays on each render.
    const text = JSON.stringify(features);
    if (text === (this.shown.get(source) ?? '[]')) return;
    this.shown.set(source, text);
    this.report({ drawn: false });
    void this.map.getSource<GeoJSONSource>(source)?.setData(collection(features));
  }

  remove(): void {
    this.removed = true;
    this.map.remove();
  }

  private report(change: Partial<Progress>): void {
    const before = this.progress.get();
    const after = { ...before, ...change };
    if (JSON.stringify(after) !== JSON.stringify(before)) this.progress.set(after);
    const visibility = after.streets === 'shown' && this.streets?.kind === 'openfreemap' ? 'none' : 'visible';
    // Other tiles cover the outline. These have no land, so its rough coast would show through.
    for (const id of OUTLINE_LAYERS)
      if (this.map.getLayer(id)) this.map.setLayoutProperty(id, 'visibility', visibility);
  }

  private afterFrame(): void {
    const { map } = this;
    if (!map.getLayer('routes') || !CONTENT.every((id) => map.isSourceLoaded(id))) return;
    if (!this.progress.get().painted) this.report({ painted: true });
    // Only now: one worker cuts all tiles, and the route must not wait behind the whole world.
    const needed = map.getZoom() < OUTLINE_MAX_ZOOM && this.progress.get().streets !== 'shown';
    if (needed && this.outline === 'unasked') void this.loadOutline();
  }

  private async loadOutline(): Promise<void> {
    this.outline = 'loading';
    const outline = await worldOutline();
    if (this.removed) return;
    void this.map.getSource<GeoJSONSource>('world')?.setData(outline);
    this.outline = 'loaded';
  }

  private settle(): void {
    const { map, streets } = this;
    if (!map.getLayer('routes')) return;
    const before = this.progress.get().streets;
    if (streets && before !== 'failed') {
      const holds = (sourceLayer: string) => map.querySourceFeatures(STREETS, { sourceLayer }).length > 0;
      const now = streets.kind === 'raster' || TELLING_LAYERS.some(holds) ? 'shown' : 'absent';
      this.report({ streets: now });
      if (now !== before) return void map.triggerRepaint();
    }
    this.report({ drawn: this.outline !== 'loading' });
  }
}
