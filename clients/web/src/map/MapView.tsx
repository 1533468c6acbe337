import { Skeleton } from '@mantine/core';
import { lazy, type ReactNode, Suspense } from 'react';
import type { MapProps } from './types';

const MapCanvas = lazy(() => import('./MapCanvas'));

export function MapView({ height = 360, ...props }: MapProps): ReactNode {
  return (
    <Suspense fallback={<Skeleton height={height} />}>
      <MapCanvas {...props} height={height} />
    </Suspense>
  );
}
