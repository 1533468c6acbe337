import { Text } from '@mantine/core';
import type { Input } from '@voltrail/client';
import { type ReactNode, useMemo } from 'react';
import { useLocation } from 'wouter';
import { Empty, Loaded, useApi } from '../../kit';
import { type MapMarker, MapView, type Position } from '../../map';

/** The most drives that one page of roads holds. */
export const MOST_DRAWN = 200;

export const positionOf = ([longitude = 0, latitude = 0]: number[]): Position => ({ longitude, latitude });

interface Props {
  label: string;
  drives: Input<'drives.roads'>;
  markers: MapMarker[];
  /** The id of the drive that stands out. */
  highlighted?: number | null;
}

/** The routes of a period's drives, with the stops between them. */
export function RecordsMap({ label, drives, markers, highlighted }: Props): ReactNode {
  const [, navigate] = useLocation();
  const roads = useApi('drives.roads', { ...drives, limit: MOST_DRAWN });
  const lines = useMemo(
    () =>
      (roads.data ?? []).map(({ drive_id, coordinates }) => ({
        drive_id,
        points: coordinates.map(positionOf),
      })),
    [roads.data],
  );
  const routes = useMemo(
    () =>
      lines.map(({ drive_id, points }) => ({
        points,
        highlighted: drive_id === highlighted,
        onClick: () => navigate(`/drives/${drive_id}`),
      })),
    [lines, highlighted, navigate],
  );
  return (
    <div>
      <Loaded query={roads}>
        {() =>
          markers.length > 0 || lines.some(({ points }) => points.length > 0) ? (
            <MapView label={label} height="var(--map-height)" routes={routes} markers={markers} />
          ) : (
            <Empty>No positions were recorded.</Empty>
          )
        }
      </Loaded>
      {lines.length === MOST_DRAWN && (
        <Text size="xs" c="dimmed">
          The map shows the newest {MOST_DRAWN} drives.
        </Text>
      )}
    </div>
  );
}
