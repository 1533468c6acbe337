import { Container, Stack } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import type { Output, SharedPoint } from '@voltrail/client';
import { useMemo } from 'react';
import { useParams } from 'wouter';
import { Empty, Loaded, Page, restUrl, Stats, useFormat } from '../../kit';
import { levelChange } from './figures';
import { RouteAndCharts } from './RouteAndCharts';

const CHARTS = [
  { label: 'Speed', field: 'speed_mps', quantity: 'speed' },
  { label: 'Power', field: 'power_w', quantity: 'power' },
  { label: 'Elevation', field: 'elevation_m', quantity: 'elevation' },
] as const;

/** By its REST path, which is the one that a login proxy lets through. */
async function openLink(token: string): Promise<Output<'driveLinks.open'>> {
  const response = await fetch(restUrl(`/share/${encodeURIComponent(token)}`), {
    signal: AbortSignal.timeout(30_000),
  });
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.error), { status: response.status });
  return body;
}

export default function SharedDrive() {
  const { token } = useParams<{ token: string }>();
  const format = useFormat();
  const query = useQuery({ queryKey: ['shared', token], queryFn: () => openLink(token), retry: false });
  return (
    <Container component="main" size="lg" py="lg">
      <Page
        title="Shared drive"
        subtitle={
          query.data &&
          `${format.date(query.data.drive.date)} · The start and end are hidden; figures cover the part shown.`
        }
      >
        {query.error && 'status' in query.error && query.error.status === 404 ? (
          <Empty>This link has expired, was revoked or does not exist.</Empty>
        ) : (
          <Loaded query={query}>
            {({ drive }) => (
              <Stack>
                <Stats
                  items={[
                    { label: 'Distance', value: format.distance(drive.distance_m) },
                    { label: 'Duration', value: format.duration(drive.duration_s) },
                    { label: 'Top speed', value: format.speed(drive.max_speed_mps) },
                    { label: 'Battery', value: levelChange(drive) },
                  ]}
                />
                {drive.route.length ? (
                  <Route route={drive.route} />
                ) : (
                  <Empty>None of the route lies outside its hidden ends.</Empty>
                )}
              </Stack>
            )}
          </Loaded>
        )}
      </Page>
    </Container>
  );
}

function Route({ route }: { route: SharedPoint[] }) {
  const points = useMemo(() => route.map((point) => ({ ...point, at: point.elapsed_s })), [route]);
  return (
    <RouteAndCharts
      points={points}
      times={points.map(({ at }) => at)}
      elapsed
      charts={CHARTS.map(({ field, ...chart }) => ({ ...chart, values: route.map((point) => point[field]) }))}
    />
  );
}
