import { Skeleton, Text } from '@mantine/core';
import { lazy, type ReactNode, Suspense } from 'react';
import type { useFormat } from '../kit';

const Plot = lazy(() => import('./Plot'));

export interface ChartSeries {
  label: string;
  /** In SI when `quantity` is given. Null is unknown, and breaks the line. */
  values: (number | null)[];
  quantity?: Parameters<ReturnType<typeof useFormat>['unit']>[0];
  unit?: string;
}

export interface TimeChartProps {
  label: string;
  x: string[] | number[];
  /** Makes the x axis numeric. Without it, `x` holds ISO times or epoch milliseconds. */
  xLabel?: string;
  series: ChartSeries[];
  bars?: boolean;
  /** Each x stands for a whole day or month, and is named so. */
  per?: 'day' | 'month';
  /** Each value holds until the next, as the car's readings do. */
  steps?: boolean;
  /** From the start of each, nothing is drawn until the next reading. */
  breaks?: { from: string; to: string }[];
  /** The time that the axis covers. The last step holds to its end. */
  span?: { from: string; to: string };
  height?: number;
  /** Charts with the same key share a cursor. */
  sync?: string;
  /** Puts the cursor on this index of `x`, and null takes it away. Undefined leaves it to the pointer. */
  cursor?: number | null;
  onCursor?: (index: number | null) => void;
}

export function TimeChart({ height = 220, ...props }: TimeChartProps): ReactNode {
  if (!props.series.some(({ values }) => values.some((value) => value !== null))) {
    return (
      <Text c="dimmed" size="sm" ta="center" py="xl">
        {props.label}: no readings.
      </Text>
    );
  }
  return (
    <Suspense fallback={<Skeleton height={height} />}>
      <Plot {...props} height={height} />
    </Suspense>
  );
}
