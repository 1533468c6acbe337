import { SegmentedControl, SimpleGrid, Stack } from '@mantine/core';
import { type ReactNode, useMemo, useState } from 'react';
import { TimeChart } from '../../charts';
import { Empty, Panel, type Quantity, useFormat, useParam } from '../../kit';
import { type MapMarker, MapView } from '../../map';
import { consumptionAlong, nearestIndex, type RoutePoint } from './route-values';

interface Props {
  points: RoutePoint[];
  markers?: MapMarker[];
  /** When the charts' values were read, on the points' clock. The two are thinned apart, so time matches them. */
  times: number[];
  /** The times count from the drive's start, and tell no time of day. */
  elapsed?: boolean;
  /** When nothing was heard of the car. */
  breaks?: { from: string; to: string }[];
  charts: { label: string; quantity: Quantity; values: (number | null)[] }[];
  /** Shown under the map. */
  children?: ReactNode;
}

/** A drive's coloured route beside its charts. Pointing at either moves the cursor of both. */
export function RouteAndCharts({
  points,
  markers,
  times,
  elapsed,
  breaks,
  charts,
  children,
}: Props): ReactNode {
  const format = useFormat();
  const [colour, setColour] = useParam('colour', 'speed');
  const [cursor, setCursor] = useState<{ at: number | undefined; on: 'map' | 'chart' }>();
  const consumption = useMemo(() => consumptionAlong(points), [points]);
  const hasConsumption = consumption.some((value) => value !== null);
  const byConsumption = hasConsumption && colour === 'consumption';
  const routes = useMemo(
    () => [{ points, values: byConsumption ? consumption : points.map(({ speed_mps }) => speed_mps) }],
    [points, consumption, byConsumption],
  );
  const legend = byConsumption
    ? {
        label: 'consumption',
        format: (value: number) => (value > 0 ? format.efficiency(value) : 'Regenerating'),
      }
    : { label: 'speed', format: format.speed };
  const indexIn = (among: number[]) => (cursor?.at === undefined ? null : nearestIndex(among, cursor.at));
  const pointAt = (on: 'map' | 'chart', at: number | undefined) =>
    setCursor((before) => (before?.at === at ? before : { at, on }));
  const known = charts.filter(({ values }) => values.some((value) => value !== null));

  return (
    <SimpleGrid cols={{ base: 1, md: 2 }}>
      <Panel
        title="Route"
        actions={
          hasConsumption && (
            <SegmentedControl
              aria-label="Colour the route by"
              size="xs"
              value={byConsumption ? 'consumption' : 'speed'}
              onChange={setColour}
              data={[
                { value: 'speed', label: 'Speed' },
                { value: 'consumption', label: 'Consumption' },
              ]}
            />
          )
        }
      >
        {points.length > 0 ? (
          <MapView
            label="Route of the drive"
            height="clamp(320px, 36vw, 560px)"
            routes={routes}
            markers={markers}
            legend={legend}
            cursor={points[indexIn(points.map(({ at }) => at)) ?? -1]}
            onCursor={(index) => pointAt('map', points[index ?? -1]?.at)}
          />
        ) : (
          <Empty>No positions were recorded for this drive.</Empty>
        )}
        {children}
      </Panel>
      <Panel title="Along the way">
        {known.length === 0 && <Empty>No readings were recorded for this drive.</Empty>}
        <Stack gap="xs">
          {known.map((series) => (
            <TimeChart
              key={series.label}
              label={series.label}
              x={times.map((at) => (elapsed ? at / 60 : at * 1000))}
              xLabel={elapsed ? 'Minutes' : undefined}
              series={[series]}
              steps
              breaks={breaks}
              height={140}
              sync="drive"
              cursor={cursor?.on === 'map' ? indexIn(times) : undefined}
              onCursor={(index) => pointAt('chart', times[index ?? -1])}
            />
          ))}
        </Stack>
      </Panel>
    </SimpleGrid>
  );
}
