import { Alert, Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi, useFormat } from '../../kit';
import { useLastRuns } from './last-runs';

/** For an owner who has no channel, this is the only word of a failure. */
export function FailedAutomations(): ReactNode {
  const format = useFormat();
  const automations = useApi('automations.list').data;
  return useLastRuns().map(({ id, automation_id, outcome, triggered_at }) => {
    const automation = automations?.find((one) => one.id === automation_id);
    if (outcome !== 'failed' || !automation?.enabled) return null;
    return (
      <Alert key={id} color="red" style={{ overflowWrap: 'anywhere' }}>
        The automation{' '}
        <Anchor component={Link} href="/automations" inherit c="inherit" underline="always">
          {automation.name}
        </Anchor>{' '}
        failed {format.ago(triggered_at)}.
      </Alert>
    );
  });
}
