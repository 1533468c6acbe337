import { type QueryClient, useQueryClient } from '@tanstack/react-query';
import { type FleetEvent, type SignalEvent, type SignalReading, VoltrailError } from '@voltrail/client';
import { useEffect, useMemo, useRef } from 'react';
import { api } from './api';
import { recordOf } from './narrow';
import { isRemoved, useApi } from './queries';
import { doubtSession } from './session';
import { createStore, useStore } from './store';
import { FEW, useFirstVehicles } from './vehicles';

type StreamStatus = 'connecting' | 'open' | 'down';
type Readings = Record<string, SignalReading>;

const POLL_MS = 10_000;
const FLEET_POLL_MS = 20_000;
const REFRESH_MS = 3_000;
const PAINT_MS = 250;
/** What no drive, charge, state or alert changes. */
const UNMOVED =
  /^(settings|users|apiKeys|groups|channels|commands\.list|signals\.list|streaming\.defaults)\b/;
/** A car's id once for each component that shows its signals. */
const watched = createStore<number[]>([]);
const status = createStore<StreamStatus>('connecting');
const streamed = createStore<Record<number, Readings>>({});

function keepNewest(readings: Readings, field: string, reading: SignalReading): void {
  const known = readings[field];
  if (!known || Date.parse(reading.ts) >= Date.parse(known.ts)) readings[field] = reading;
}

/** Folds a burst of calls into one, `ms` after the first. */
function throttled(ms: number, run: () => void): () => void {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    setTimeout(() => {
      due = false;
      run();
    }, ms);
  };
}

function publish(events: SignalEvent[]): void {
  const next = { ...streamed.get() };
  for (const { vehicle_id, field, value, ts } of events) {
    const readings = { ...next[vehicle_id] };
    keepNewest(readings, field, { value, ts });
    next[vehicle_id] = readings;
  }
  streamed.set(next);
}

function refetch(
  queries: QueryClient,
  wanted: (path: string, vehicleId: unknown) => boolean = () => true,
): void {
  void queries.invalidateQueries(
    {
      predicate: ({ queryKey: [path, input] }) =>
        wanted(String(path), recordOf(input).vehicle_id) && !isRemoved(queries, input),
      refetchType: document.hidden ? 'none' : 'active',
    },
    { cancelRefetch: false },
  );
}

/** Refetches what a record can have changed: what is about its car, and a household's lists of all cars. */
function refresher(queries: QueryClient, isFleet: boolean): (event: FleetEvent) => void {
  const cars = new Set<unknown>();
  let alerted = false;
  const refresh = throttled(REFRESH_MS, () => {
    refetch(queries, (path, car) => {
      if (path.startsWith('alerts.') && alerted) return true;
      return !UNMOVED.test(path) && (car === undefined ? !isFleet : cars.has(car));
    });
    cars.clear();
    alerted = false;
  });
  return (event) => {
    cars.add(event.vehicle_id);
    alerted ||= event.event === 'alert';
    refresh();
  };
}

/** Where the stream was, so that the next one misses nothing. */
type Place = { cursor?: string; interrupted?: boolean };

function follow(queries: QueryClient, ids: number[], isFleet: boolean, place: Place): () => void {
  const stop = new AbortController();
  const pending: SignalEvent[] = [];
  const paint = throttled(PAINT_MS, () => publish(pending.splice(0)));
  const refreshAll = throttled(REFRESH_MS, () => refetch(queries));
  const refreshFor = refresher(queries, isFleet);
  let listening = false;

  function onStatus(next: StreamStatus): void {
    if (stop.signal.aborted || next === 'connecting') return;
    // The stream replays its records and signals, but pages show more than those.
    if (next === 'open' && place.interrupted) refreshAll();
    place.interrupted = next === 'down';
    status.set(next);
  }

  async function listen(): Promise<void> {
    listening = true;
    const filter = { signals_of: ids, records_of: isFleet ? ids : undefined, after: place.cursor };
    const onCursor = (cursor: string) => {
      place.cursor = cursor;
    };
    try {
      for await (const event of api.events.stream(filter, { signal: stop.signal, onStatus, onCursor })) {
        if (event.event === 'signal') {
          pending.push(event);
          paint();
        } else refreshFor(event);
      }
    } catch (error) {
      place.cursor = undefined;
      // After a restore nothing that is held can be trusted, and a new stream can start at once.
      if (error instanceof VoltrailError && error.code === 'CURSOR_EXPIRED') {
        streamed.set({});
        refreshAll();
        return listen();
      }
      doubtSession(queries, error);
      if (!stop.signal.aborted) console.warn('The live stream stopped', error);
    }
    listening = false;
    onStatus('down');
  }

  void listen();
  const poll = setInterval(() => {
    if (status.get() !== 'open') refetch(queries);
    if (!listening) void listen();
  }, POLL_MS);
  const fleetPoll = setInterval(() => {
    if (isFleet) refetch(queries, (path) => !UNMOVED.test(path));
  }, FLEET_POLL_MS);
  return () => {
    stop.abort();
    clearInterval(poll);
    clearInterval(fleetPoll);
  };
}

/**
 * Holds the app's one event stream. Mount it once. It carries alerts, and the signals of the cars on the
 * screen. A household also gets all its records, and a fleet only those cars': its lists are polled.
 */
export function LiveUpdates(): null {
  const queries = useQueryClient();
  const place = useRef<Place>({}).current;
  const { data: cars = [], isFetched } = useFirstVehicles();
  const isFleet = cars.length > FEW;
  const onScreen = useStore(watched);
  // An only car is always followed, which saves a new stream at each change of page.
  const wanted = cars.length === 1 ? cars.map(({ id }) => id) : onScreen;
  const ids = [...new Set(wanted)].sort((a, b) => a - b).join();
  useEffect(() => {
    if (isFetched) return follow(queries, ids ? ids.split(',').map(Number) : [], isFleet, place);
  }, [queries, isFetched, ids, isFleet, place]);
  return null;
}

export function useStreamStatus(): StreamStatus {
  return useStore(status);
}

export function useLive(vehicleId: number | undefined): Readings {
  useEffect(() => {
    if (vehicleId === undefined) return;
    watched.set([...watched.get(), vehicleId]);
    return () => {
      const at = watched.get().indexOf(vehicleId);
      watched.set(watched.get().filter((_, index) => index !== at));
    };
  }, [vehicleId]);
  const stored = useApi(
    'signals.live',
    { vehicle_id: vehicleId ?? 0 },
    { enabled: vehicleId !== undefined },
  ).data;
  const fresh = useStore(streamed)[vehicleId ?? 0];
  return useMemo(() => {
    const readings = { ...stored?.signals };
    for (const [field, reading] of Object.entries(fresh ?? {})) keepNewest(readings, field, reading);
    return readings;
  }, [stored, fresh]);
}
