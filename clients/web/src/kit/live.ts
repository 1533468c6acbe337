import { type QueryClient, useQueryClient } from '@tanstack/react-query';
import { type SignalEvent, type SignalReading, VoltrailError } from '@voltrail/client';
import { useEffect, useMemo } from 'react';
import { api } from './api';
import { useApi } from './queries';
import { doubtSession } from './session';
import { createStore, useStore } from './store';

type StreamStatus = 'connecting' | 'open' | 'down';
type Readings = Record<string, SignalReading>;

const POLL_MS = 10_000;
const REFRESH_MS = 3_000;
const PAINT_MS = 250;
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

function follow(queries: QueryClient): () => void {
  const stop = new AbortController();
  const pending: SignalEvent[] = [];
  const paint = throttled(PAINT_MS, () => publish(pending.splice(0)));
  const refetch = () =>
    void queries.invalidateQueries(
      { refetchType: document.hidden ? 'none' : 'active' },
      { cancelRefetch: false },
    );
  const refresh = throttled(REFRESH_MS, refetch);
  let interrupted = false;
  let listening = false;

  function onStatus(next: StreamStatus): void {
    if (stop.signal.aborted) return;
    // The stream replays its records and signals, but pages show more than those.
    if (next === 'open' && interrupted) refresh();
    if (next !== 'connecting') interrupted = next === 'down';
    status.set(interrupted ? 'down' : next);
  }

  async function listen(): Promise<void> {
    listening = true;
    try {
      for await (const event of api.events.stream({}, { signal: stop.signal, onStatus })) {
        if (event.event === 'signal') {
          pending.push(event);
          paint();
        } else refresh();
      }
    } catch (error) {
      // After a restore nothing that is held can be trusted, and a new stream can start at once.
      if (error instanceof VoltrailError && error.code === 'CURSOR_EXPIRED') {
        streamed.set({});
        refresh();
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
    if (status.get() !== 'open') refetch();
    if (!listening) void listen();
  }, POLL_MS);
  return () => {
    stop.abort();
    clearInterval(poll);
  };
}

/** Holds the app's one event stream. Mount it once. */
export function LiveUpdates(): null {
  const queries = useQueryClient();
  useEffect(() => follow(queries), [queries]);
  return null;
}

export function useStreamStatus(): StreamStatus {
  return useStore(status);
}

export function useLive(vehicleId: number | undefined): Readings {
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
