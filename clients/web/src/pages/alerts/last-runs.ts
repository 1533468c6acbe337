import type { AutomationRun } from '@voltrail/client';
import { useApi } from '../../kit';

export const RUNS_POLL_MS = 5000;

/** The latest run of each automation that has run lately. A skipped one says nothing of its health. */
export function useLastRuns(): AutomationRun[] {
  const runs = useApi('automations.history', { limit: 200 }, { refetchMs: RUNS_POLL_MS }).data ?? [];
  const tried = runs.filter(({ outcome }) => outcome === 'failed' || outcome === 'succeeded');
  return tried.filter(
    (run) => run === tried.find(({ automation_id }) => automation_id === run.automation_id),
  );
}
