import { Anchor } from '@mantine/core';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { useApi, useFormat, withQuery } from '../../kit';
import { describeGoal } from './plan-words';

/** One line for the car's page, if the car has a plan. */
export function PlanLink({ vehicleId }: { vehicleId: number }): ReactNode {
  const format = useFormat();
  const plans = useApi('chargePlans.list', { vehicle_id: vehicleId }).data ?? [];
  if (plans.length === 0) return null;
  const [first, ...more] = plans.filter(({ enabled }) => enabled);
  const words = !first
    ? 'paused'
    : more.length > 0
      ? `at ${more.length + 1} places`
      : describeGoal(first, format);
  return (
    <Anchor
      component={Link}
      href={withQuery('/charging', { vehicle: vehicleId })}
      size="sm"
      display="block"
      truncate
    >
      Planned charging: {words}
    </Anchor>
  );
}
