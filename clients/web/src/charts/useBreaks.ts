import { useMemo } from 'react';
import { useApi } from '../kit';

interface During {
  vehicle_id: number;
  started_at: string;
  ended_at: string | null;
}

/** When the car was out of reach during a drive or charge, as a chart's `breaks`. Its state does not tell. */
export function useBreaks({ vehicle_id, started_at, ended_at }: During): { from: string; to: string }[] {
  const { data } = useApi('signalSeries.get', {
    vehicle_id,
    field: 'Connectivity',
    from: started_at,
    to: ended_at ?? undefined,
  });
  return useMemo(
    () =>
      data?.steps.flatMap(({ ts, value }, index) =>
        // One that is held from before is outdated by the start itself.
        value === 'online' || ts === data.from ? [] : { from: ts, to: data.steps[index + 1]?.ts ?? data.to },
      ) ?? [],
    [data],
  );
}
