import { Button, Group, Text } from '@mantine/core';
import type { Input, Road } from '@voltrail/client';
import { useEffect, useMemo, useRef, useState } from 'react';
import { useLocation } from 'wouter';
import { api, Loaded, useFilters, useFormat } from '../../kit';
import { MapView } from '../../map';
import { sumKnown } from './figures';
import { HistoryPage } from './HistoryPage';
import { positionOf } from './RecordsMap';

const PAGE_SIZE = 200;
/** Years of one car. A fleet's older drives wait for a press, so that the page stays light. */
const AT_ONCE = 5000;

type Filter = Input<'drives.roads'>;

export default function Roads() {
  const { vehicleId, period, bar } = useFilters();
  const filter = { vehicle_id: vehicleId, ...period };
  return (
    <HistoryPage title="Roads">
      {bar}
      <DrivenRoads key={JSON.stringify(filter)} filter={filter} />
    </HistoryPage>
  );
}

/** Reads page after page. It is no query, since every live event would have those read all pages again. */
function useRoads(filter: Filter) {
  const [roads, setRoads] = useState<Road[]>();
  const [status, setStatus] = useState<'reading' | 'paused' | 'complete' | { error: unknown }>('reading');
  const [input] = useState({ ...filter, limit: PAGE_SIZE });
  const count = useRef(0);
  const reading = status === 'reading';

  useEffect(() => {
    if (!reading) return;
    const stop = new AbortController();
    async function read(): Promise<'paused' | 'complete'> {
      const offset = count.current;
      for await (const page of api.pages('drives.roads', { ...input, offset }, { signal: stop.signal })) {
        count.current += page.length;
        setRoads((before = []) => [...before, ...page]);
        if (count.current >= offset + AT_ONCE) return 'paused';
      }
      setRoads((before = []) => before);
      return 'complete';
    }
    read().then(setStatus, (error) => stop.signal.aborted || setStatus({ error }));
    return () => stop.abort();
  }, [input, reading]);

  return {
    data: roads,
    error: typeof status === 'object' ? status.error : null,
    isFetching: reading,
    fetchStatus: reading ? 'fetching' : 'idle',
    paused: status === 'paused',
    refetch: () => setStatus('reading'),
  };
}

function DrivenRoads({ filter }: { filter: Filter }) {
  const format = useFormat();
  const [, navigate] = useLocation();
  const query = useRoads(filter);
  const routes = useMemo(
    () =>
      (query.data ?? []).map(({ drive_id, coordinates }) => ({
        points: coordinates.map(positionOf),
        onClick: () => navigate(`/drives/${drive_id}`),
      })),
    [query.data, navigate],
  );
  const fit = useMemo(() => routes.flatMap(({ points }) => points), [routes]);
  const unplaced = routes.filter(({ points }) => points.length === 0).length;
  return (
    <Loaded query={query} empty="No drives in this period. Each one adds its roads here.">
      {(roads) => (
        <>
          <Group justify="space-between">
            <Text role="status">
              {format.count(roads.length, 'drive')} ·{' '}
              {format.distance(sumKnown(roads.map(({ distance_m }) => distance_m)))} since{' '}
              {format.date(roads.at(-1)?.started_at)}
              {unplaced > 0 && ` · ${format.number(unplaced)} without positions`}
              {query.isFetching && ' · loading older drives…'}
            </Text>
            {query.paused && (
              <Button variant="default" onClick={query.refetch}>
                Add older drives
              </Button>
            )}
          </Group>
          <MapView label="Every road driven" height="max(340px, 100dvh - 360px)" routes={routes} fit={fit} />
        </>
      )}
    </Loaded>
  );
}
