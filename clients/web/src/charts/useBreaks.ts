import { useMemo } from 'react';
import { useApi } from '../kit';

interface During {
  vehicle_id: number;
  started_at: string;
  ended_at: string | null;
}

/** When the car was asleep or offline during a drive or charge, as a chart's `breaks`. */
export function useBreaks({ vehicle_id, started_at, ended_at }: During): { from: string; to: string }[] {
  const { data } = useApi('states.timeline', { vehicle_id, from: started_at, to: ended_at ?? undefined });
  return useMemo(
    () =>
      (data ?? [])
        .filter(({ state }) => state === 'asleep' || state === 'offline')
        .map(({ start_time, end_time }) => ({ from: start_time, to: end_time })),
    [data],
  );
}
